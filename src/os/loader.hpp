// The dynamic linker. Call these with no lock held: libraries' constructors may call back.
#pragma once

#include <string>

#include "base/text.hpp"

namespace softcu::os {

struct OpenedLibrary {
  void* handle = nullptr;
  std::string problem;
};

/// A pending dlerror stays pending. A shortage is noted; see shortage.hpp.
///
/// The library stays for the life of the process, and its symbols stay private. Windows looks for
/// its dependencies beside it, beside the executable, in folders that the program has added, and in
/// System32; for those of a library in System32, only there.
OpenedLibrary open_library(const std::string& path);

/// Null if it has no such symbol.
void* find_symbol(void* handle, const char* name);

/// The paths of the shared objects in this process, in load order.
base::Strings loaded_objects();

/// Loads a library, by soname or path, with its symbols visible to all: for one that does not link
/// against it. Windows has no such thing, and does nothing.
void open_for_all(const char* soname);

// These tell where things were when the process or the library was loaded.

std::string executable_path();

/// The absolute folders that the dynamic loader would search on behalf of the binary that holds
/// this copy of softcu: its RUNPATH, or else its RPATH and the program's. Windows has none.
base::Strings own_search_path();

/// Windows' System32; "" elsewhere.
std::string system_folder();

/// The shared object that holds this copy of softcu; "" if the executable does.
std::string own_library_path();

}  // namespace softcu::os
