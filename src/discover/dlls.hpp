// What only Windows' libraries have, or lack.
#pragma once

#include "discover/candidate.hpp"
#include "discover/machine.hpp"

namespace softcu::discover {

/// From the version resource; empty if that does not tell.
base::Version dll_version(const catalog::Entry& entry, const std::string& path);

/// Windows serves names such as api-ms-win-core-file-l1-1-0.dll itself, with no such file.
bool is_api_set(std::string_view name);

/// A DLL that `path` imports, directly or not, and that is nowhere that os::open_library looks; ""
/// if there is none. Windows' own error does not name it. CUDA's libraries are left to the
/// resolver.
std::string missing_dll(const Machine& machine, const std::string& path);

/// Completes "the file ...".
std::string missing_dll_text(const std::string& name);

std::string missing_dll_advice(const std::string& name, const std::string& user);

}  // namespace softcu::discover
