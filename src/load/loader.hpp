#pragma once

#include "load/search.hpp"

namespace softcu::loading {

/// Chooses a library and opens it, dependencies first. A file that will not open is marked as
/// broken for the whole process, and the search runs again without it.
Result<Library> load_library(const resolve::Request& request);

/// Opens a library that the catalog does not know, from wherever the dynamic loader finds it.
Result<Library> load_soname(const std::string& soname);

/// Keeps the error's message as the last error.
void remember(const Error& error);

}  // namespace softcu::loading
