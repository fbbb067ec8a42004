// What this system calls a component's file. parse_library_name goes the other way.
#pragma once

#include "catalog/majors.hpp"
#include "os/platform.hpp"

namespace softcu::catalog {

constexpr const char* driver_file = os::is_windows ? "nvcuda.dll" : "libcuda.so.1";

/// For any kind but a library: such as "ptxas.exe", or "cudadevrt.lib" for libcudadevrt.a.
std::string file_of(const Entry& entry);

/// NVRTC's builtins for a release, such as libnvrtc-builtins.so.12.4.
std::string companion_file(const Entry& entry, const base::Version& release);

std::string nvrtc_file(int major);

/// The part of a name between "lib" and ".so": "libnvrtc.so.13" and "libnvrtc" give "nvrtc".
std::string_view library_stem(std::string_view name);

/// As parse_library_name does on Windows. nvrtc64_120_0.dll has the number 12.0.
LibraryName parse_dll_name(std::string_view file_name);

}  // namespace softcu::catalog
