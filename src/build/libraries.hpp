// Tells which of a link's inputs are CUDA's libraries, and which CUDA they belong to.
#pragma once

#include "build/link_command.hpp"
#include "catalog/catalog.hpp"

namespace softcu::build {

/// A shared library among the inputs, or NVIDIA's static runtime.
struct LinkedLibrary {
  const Input* input = nullptr;
  std::string soname;  ///< The static runtime has its file's name here
  base::Strings needed;
  const catalog::Entry* entry = nullptr;
  bool is_static_runtime = false;
  bool is_cudas = false;

  /// Between "lib" and ".so".
  std::string_view stem() const;
};

/// `also` names more libraries to count as CUDA's, as -l would or by their files' names.
std::vector<LinkedLibrary> linked_libraries(const LinkCommand& command, const base::Strings& also);

/// Going by the catalog alone.
bool is_cuda_library(std::string_view soname);

/// The major, and the minor where headers tell it; empty if nothing tells. A library that is named
/// after its major has the last word, since the headers beside another one may be of another
/// toolkit.
base::Version release_of(const std::vector<LinkedLibrary>& libraries);

/// That of the headers which belong to a toolkit's library; empty if there are none.
base::Version release_beside(const std::string& library);

}  // namespace softcu::build
