// The kernel's side of the driver: the module, the device files, and what a container or a job
// scheduler withholds. One error code has many causes, so these go by the evidence.
#pragma once

#include "doctor/examination.hpp"

namespace softcu::doctor {

/// Whether the examined machine has a file of any kind at this absolute path.
bool exists(const Examination& exam, std::string_view path);

bool has_nvidia_hardware(const Examination& exam);

Error why_no_driver(const Examination& exam);

/// Adds the finding for an error of cuInit, unless the device files have told its cause already.
void explain_init(Examination& exam, int code);

}  // namespace softcu::doctor
