#pragma once

#include "subject/needs.hpp"

namespace softcu::subject {

/// Sets `build` on the files whose paths differ only in a number after "cu" or "cuda", as
/// libquant_cuda118.so and libquant_cuda128.so do, or cu12/ops.so and cu13/ops.so.
void mark_alternative_builds(std::vector<Binary>& binaries);

/// Equal for the paths of alternative builds.
std::string without_build_number(const std::string& path);

}  // namespace softcu::subject
