// Turns what the user named into files to read.
#pragma once

#include <softcu/softcu.hpp>

#include "discover/candidate_index.hpp"

namespace softcu::doctor {

struct SubjectFiles {
  base::Strings files;
  bool is_package = false;

  /// The package finds CUDA at run time, through cuda.pathfinder or softcu, ahead of the dynamic
  /// loader.
  bool searches_itself = false;
};

/// A word with a slash, or one that names a file, is a binary; any other is a Python package.
Result<SubjectFiles> subject_files(const discover::CandidateIndex& index,
                                   const std::string& subject);

}  // namespace softcu::doctor
