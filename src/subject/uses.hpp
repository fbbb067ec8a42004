// Which of the catalog's libraries one binary uses, and how.
#pragma once

#include "catalog/catalog.hpp"
#include "subject/needs.hpp"

namespace softcu::subject {

/// The library in the catalog that a soname names; null for any other.
const catalog::Entry* entry_of(std::string_view soname);

/// The soname that a copy stands for which auditwheel or delvewheel has renamed: libcudnn.so.9 for
/// libcudnn-0a1b2c3d.so.9.1.0. "" for any other file.
std::string original_soname(std::string_view file_name);

/// Reads a binary's imports and, unless it is one of NVIDIA's libraries, searches its string
/// constants. What NVIDIA's libraries open is known from the catalog, and their text names much
/// else. `also_opened` are sonames that the binary is known to put together as it runs.
Binary read_binary(const Linkage& linkage, const base::Strings& also_opened = {});

}  // namespace softcu::subject
