// Which of the catalog's libraries one binary uses, and how.
#pragma once

#include "catalog/catalog.hpp"
#include "subject/needs.hpp"

namespace softcu::subject {

/// The library in the catalog that a soname names; null for any other.
const catalog::Entry* entry_of(std::string_view soname);

/// For a library that auditwheel or delvewheel has renamed, returns its original soname:
/// libcudnn.so.9 for libcudnn-0a1b2c3d.so.9.1.0. Returns "" for any other file.
std::string original_soname(std::string_view file_name);

/// Reads a binary's imports, and searches its string constants for libraries that it may open.
/// NVIDIA's own libraries are not searched: the catalog says what they open, and their strings name
/// much that they never do. `also_opened` are sonames that the binary is known to build at run
/// time.
Binary read_binary(const Linkage& linkage, const base::Strings& also_opened = {});

}  // namespace softcu::subject
