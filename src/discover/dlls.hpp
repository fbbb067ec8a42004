// The parts of discovery that apply only to Windows DLLs.
#pragma once

#include "discover/candidate.hpp"
#include "discover/machine.hpp"

namespace softcu::discover {

/// A DLL's version, from its version resource; empty if the resource does not give it.
base::Version dll_version(const catalog::Entry& entry, const std::string& path);

/// Whether a name is an API set, such as api-ms-win-core-file-l1-1-0.dll. Windows resolves these
/// itself, and no file has the name.
bool is_api_set(std::string_view name);

/// Finds a DLL that `path` imports, directly or indirectly, and that is in none of the folders that
/// os::open_library searches; "" if there is none. Windows' own error does not name the missing
/// DLL. CUDA's libraries are skipped, since the resolver checks those.
std::string missing_dll(const Machine& machine, const std::string& path);

/// Completes "the file ...".
std::string missing_dll_text(const std::string& name);

std::string missing_dll_advice(const std::string& name, const std::string& user);

}  // namespace softcu::discover
