// A CUDA_HOME for projects that expect NVIDIA's own layout.
#pragma once

#include <softcu/softcu.hpp>

#include "os/environment.hpp"

namespace softcu::build {

/// Returns CUDA_HOME, CUDA_PATH and PATH. An installed toolkit is used as it is. Wheels and conda
/// packages have no lib64, no unversioned names such as libcublas.so and no stub of the driver, so
/// for them this makes a folder of symbolic links that has the usual layout.
Result<os::Environment::Variables> toolkit_variables(int cuda_major);

}  // namespace softcu::build
