// Tells which of a link's inputs are CUDA's libraries, and which CUDA they belong to.
#pragma once

#include "build/link_command.hpp"
#include "catalog/catalog.hpp"

namespace softcu::build {

/// A shared library among the inputs, or NVIDIA's static runtime.
struct LinkedLibrary {
  const Input* input = nullptr;
  std::string soname;  ///< For the static runtime, the name of its file
  base::Strings needed;
  const catalog::Entry* entry = nullptr;
  bool is_static_runtime = false;
  bool is_cudas = false;

  /// The part of the soname between "lib" and ".so".
  std::string_view stem() const;
};

/// The libraries among a link's inputs. `also` names further libraries to count as CUDA's, either
/// as -l does or by their file names.
std::vector<LinkedLibrary> linked_libraries(const LinkCommand& command, const base::Strings& also);

/// Whether the catalog knows this soname as one of CUDA's. No file is read.
bool is_cuda_library(std::string_view soname);

/// The CUDA release that a link is for: its major version, and its minor version too if headers
/// beside a library give it. It is empty if nothing shows it. A library whose soname holds the
/// major version decides, since the headers beside any other library may belong to another toolkit.
base::Version release_of(const std::vector<LinkedLibrary>& libraries);

/// The CUDA release of the headers in the toolkit that holds `library`; empty if there are none.
base::Version release_beside(const std::string& library);

}  // namespace softcu::build
