// Finds out what a file really is.
#pragma once

#include "binary/image.hpp"
#include "discover/installation.hpp"

namespace softcu::discover {

/// Whether a file's name has another ABI number than its soname. People make links such as
/// libcublas.so.12 -> libcublas.so.13 to get past a load error.
bool is_mislabelled(std::string_view path, std::string_view soname);

/// The name by which the dynamic loader knows a library: its soname, or its file name if it has
/// none. On Windows it is always the file name, in lower case.
std::string soname_of(const binary::Image& image, const std::string& path);

/// Reads the candidate's file, and fills in its rejection, and for a library its soname and
/// dependencies.
void inspect(Candidate& candidate);

/// Fills in the version, CUDA major and source of a candidate that has been inspected. `real_file`
/// is its path with links resolved.
void identify(Candidate& candidate, const std::string& real_file, Installation& installation);

/// See CandidateIndex::missing_import.
std::string find_missing_import(const Candidate& user, const Candidate& provider);

}  // namespace softcu::discover
