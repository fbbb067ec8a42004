// Toolkits: NVIDIA's own layout, the HPC SDK's, and those of distributions.
#pragma once

#include "discover/folders.hpp"
#include "discover/machine.hpp"

namespace softcu::discover {

/// The root of the toolkit that holds a folder such as lib64 or bin. Any other folder is its own
/// root.
std::string toolkit_root(const std::string& folder);

/// The folders of a toolkit that have a lib, include or bin of their own, starting with the root.
base::Strings toolkit_prefixes(Folders& folders, const std::string& root);

/// The toolkits in one release of the HPC SDK, newest first; none for any other folder.
base::Strings hpc_sdk_toolkits(Folders& folders, const std::string& release);

/// The toolkit that the first nvcc on PATH belongs to; "" without one.
std::string toolkit_on_path(const Machine& machine);

base::Strings well_known_toolkits(Folders& folders, const Machine& machine);

/// Looks up a package's version in the text of a toolkit's version.json.
base::Version listed_version(std::string_view version_json, std::string_view package);

/// The version in a folder name such as cuda-12.4 or HASH-cuda_nvcc-12.4.131; empty if it has none.
base::Version version_in_name(std::string_view folder_name);

/// The version that the macros of the headers in `folder` give for an entry.
base::Version header_version(const std::string& folder, const catalog::Entry& entry);

}  // namespace softcu::discover
