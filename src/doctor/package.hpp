// What the doctor learns of a Python package from its environment, beyond its binaries.
#pragma once

#include "doctor/examination.hpp"
#include "subject/needs.hpp"
#include "subject/requirements.hpp"

namespace softcu::doctor {

/// The package's own requirements. With `with_indirect`, those of the cuda-* distributions that it
/// requires follow.
subject::Requirements requirements_of(const subject::Needs& package, bool with_indirect);

/// The packages that this one requires and that load CUDA's libraries when they are imported. An
/// extension of a framework such as PyTorch relies on the framework to have loaded them.
std::vector<subject::Needs> frameworks_of(const discover::Machine& machine,
                                          const subject::Needs& package);

/// Whether the RPATH or RUNPATH of one of the package's binaries leads into NVIDIA's wheels.
bool looks_in_wheels(const subject::Needs& package);

/// Whether `softcu fix` has been run for it.
bool is_fixed(const discover::Machine& machine, const subject::Needs& package);

/// Reports binaries that are missing, or whose size differs from the one in pip's RECORD.
void check_records(Examination& exam, const subject::Needs& package);

}  // namespace softcu::doctor
