// The driver's API, for the calls that softcu itself makes.
#pragma once

#include "bind/binding.hpp"
#include "bind/layout.hpp"

namespace softcu::bind::driver {

#define SOFTCU_API cuda_driver
#include "bind/declarations.inc"
#undef SOFTCU_API

extern const Descriptor descriptor;

/// A status as text, such as "CUDA_ERROR_INVALID_HANDLE (400)".
std::string status_text(status value);

}  // namespace softcu::bind::driver
