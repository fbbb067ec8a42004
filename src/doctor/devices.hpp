// Checks the kernel's side of the driver: the module, the device files, and what a container or a
// job scheduler withholds. One error code of cuInit can have many causes, so the cause is worked
// out from the machine's files and variables.
#pragma once

#include "doctor/examination.hpp"

namespace softcu::doctor {

/// Whether the examined machine has a file of any kind at this absolute path.
bool exists(const Examination& exam, std::string_view path);

bool has_nvidia_hardware(const Examination& exam);

Error why_no_driver(const Examination& exam);

/// Adds a finding for an error of cuInit, unless `check_devices` has already found the cause.
void explain_init(Examination& exam, int code);

}  // namespace softcu::doctor
