// The dynamic loader. Call these with no lock held, since a library's constructor may call softcu.
#pragma once

#include <string>

#include "base/text.hpp"

namespace softcu::os {

struct OpenedLibrary {
  void* handle = nullptr;
  std::string problem;
};

/// Loads a library. An error that the program has yet to fetch with dlerror is preserved, and a
/// lack of memory or file descriptors is noted; see shortage.hpp.
///
/// The library stays for the life of the process, and its symbols stay private. Windows looks for
/// its dependencies beside it, beside the executable, in folders that the program has added, and in
/// System32. For a library that is itself in System32, it looks only there.
OpenedLibrary open_library(const std::string& path);

/// Null if the library has no such symbol.
void* find_symbol(void* handle, const char* name);

/// The paths of the shared objects in this process, in load order.
base::Strings loaded_objects();

/// Loads a library, by soname or path, with RTLD_GLOBAL, for the sake of another library that uses
/// it without linking against it. This does nothing on Windows.
void open_for_all(const char* soname);

// The paths below are as they were when the process or the library was loaded, even if files have
// moved or the working directory has changed since.

std::string executable_path();

/// The absolute folders that the dynamic loader would search on behalf of the binary that holds
/// this copy of softcu: its RUNPATH, or else its RPATH and the program's. Windows has none.
base::Strings own_search_path();

/// Windows' System32; "" elsewhere.
std::string system_folder();

/// The shared object that holds this copy of softcu; "" if the executable does.
std::string own_library_path();

}  // namespace softcu::os
