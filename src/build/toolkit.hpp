// A CUDA_HOME for projects that expect NVIDIA's own layout.
#pragma once

#include <softcu/softcu.hpp>

#include "os/environment.hpp"

namespace softcu::build {

/// CUDA_HOME, CUDA_PATH and PATH. An installed toolkit serves as it is. Wheels and conda have no
/// lib64, no names without a version and no stub of the driver, so for them this makes a folder of
/// links.
Result<os::Environment::Variables> toolkit_variables(int cuda_major);

}  // namespace softcu::build
