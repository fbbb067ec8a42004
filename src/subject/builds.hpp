#pragma once

#include "subject/needs.hpp"

namespace softcu::subject {

/// Some packages ship one build for each CUDA release, and load only one of them. This recognises
/// such files by paths that differ only in a number after "cu" or "cuda", as libquant_cuda118.so
/// and libquant_cuda128.so do, or cu12/ops.so and cu13/ops.so. It sets their `build` to that
/// number.
void mark_alternative_builds(std::vector<Binary>& binaries);

/// Removes that number from a path, so that the paths of alternative builds compare equal.
std::string without_build_number(const std::string& path);

}  // namespace softcu::subject
