// The names of components' files on this operating system. parse_library_name does the reverse.
#pragma once

#include "catalog/majors.hpp"
#include "os/platform.hpp"

namespace softcu::catalog {

constexpr const char* driver_file = os::is_windows ? "nvcuda.dll" : "libcuda.so.1";

/// The file name of a component that is not a shared library. On Windows, ptxas gives "ptxas.exe",
/// and libcudadevrt.a gives "cudadevrt.lib".
std::string file_of(const Entry& entry);

/// The file name of a companion for a release, such as libnvrtc-builtins.so.12.4.
std::string companion_file(const Entry& entry, const base::Version& release);

std::string nvrtc_file(int major);

/// The part of a name between "lib" and ".so": "libnvrtc.so.13" and "libnvrtc" give "nvrtc".
std::string_view library_stem(std::string_view name);

/// The Windows version of parse_library_name. For example, nvrtc64_120_0.dll has the number 12.0.
LibraryName parse_dll_name(std::string_view file_name);

}  // namespace softcu::catalog
