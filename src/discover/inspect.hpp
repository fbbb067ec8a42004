// Finds out what a file really is.
#pragma once

#include "binary/image.hpp"
#include "discover/installation.hpp"

namespace softcu::discover {

/// True for a link such as libcublas.so.12 -> libcublas.so.13, which people make to get past a load
/// error.
bool is_mislabelled(std::string_view path, std::string_view soname);

/// What the dynamic loader knows a library by. On Windows that is its file's name, in small
/// letters.
std::string soname_of(const binary::Image& image, const std::string& path);

/// Fills in a candidate's rejection, and for a library its soname and needs, from the file's own
/// bytes.
void inspect(Candidate& candidate);

/// Fills in an inspected candidate's version, CUDA major and source. `real_file` has links
/// followed.
void identify(Candidate& candidate, const std::string& real_file, Installation& installation);

/// See CandidateIndex::missing_import.
std::string find_missing_import(const Candidate& user, const Candidate& provider);

}  // namespace softcu::discover
