// What the doctor learns of a Python package from its environment, beyond its binaries.
#pragma once

#include "doctor/examination.hpp"
#include "subject/needs.hpp"
#include "subject/requirements.hpp"

namespace softcu::doctor {

/// Its own, and then those of the distributions that it requires.
subject::Requirements requirements_of(const subject::Needs& package, bool with_indirect);

/// The packages that it requires and that load CUDA's libraries as they are imported. An extension
/// counts on its framework for those.
std::vector<subject::Needs> frameworks_of(const discover::Machine& machine,
                                          const subject::Needs& package);

/// Whether one of its search paths leads into NVIDIA's wheels.
bool looks_in_wheels(const subject::Needs& package);

/// Whether `softcu fix` has been run for it.
bool is_fixed(const discover::Machine& machine, const subject::Needs& package);

/// Holds its binaries against the lists of what pip installed.
void check_records(Examination& exam, const subject::Needs& package);

}  // namespace softcu::doctor
