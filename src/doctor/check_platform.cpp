// Checks for problems that occur only on Windows or only on Arm.
#include "discover/dlls.hpp"
#include "doctor/examination.hpp"
#include "os/platform.hpp"

namespace softcu::doctor {
namespace {

using base::cat;
using discover::ArmPlatform;

[[maybe_unused]] void check_dlls(Examination& exam, const Candidate& choice) {
  const std::string name = missing_dll_of(exam, choice);
  if (name.empty()) return;
  exam.add_about(choice.path, "dependency-missing", Severity::error,
                 cat(resolve::describe(choice), " ", discover::missing_dll_text(name)),
                 discover::missing_dll_advice(name, choice.path));
}

std::string arm_advice(const Candidate& candidate, ArmPlatform machine) {
  if (machine == ArmPlatform::server) return "use a toolkit for arm64-sbsa, or NVIDIA's wheels";
  return cat(candidate.wheel.empty() ? "" : "pip uninstall NVIDIA's CUDA wheels, and ",
             "use JetPack's CUDA: sudo apt install nvidia-jetpack");
}

/// Reports a library built for the other Arm platform (Jetson or server). A toolkit may hold both
/// builds for cross-compiling, so the wrong one matters only if it is chosen or is found first.
[[maybe_unused]] void check_arm_build(Examination& exam, const Candidate& choice,
                                      ArmPlatform machine) {
  for (const Candidate* candidate : exam.index().candidates(*choice.entry)) {
    const bool is_choice = candidate == &choice;
    if (!candidate->warning || (!is_choice && candidate->dir->rank >= choice.dir->rank)) {
      continue;
    }
    exam.add_about(candidate->path, "arm-platform-mismatch",
                   is_choice ? Severity::error : Severity::warning,
                   resolve::text_of(candidate->warning), arm_advice(*candidate, machine));
  }
}

}  // namespace

std::string missing_dll_of(const Examination& exam, const Candidate& library) {
  if constexpr (!os::is_windows) return "";
  // What the doctor's own process has loaded says nothing about other programs.
  discover::Machine machine;
  machine.system_folder = exam.machine().system_folder;
  machine.executable = exam.machine().executable;
  return discover::missing_dll(machine, library.path);
}

void check_platform(Examination& exam) {
  for (const auto& [entry, resolution] : exam.resolutions()) {
    if (resolution.choice == nullptr || entry->kind != catalog::Kind::library) continue;
    if constexpr (os::is_windows) {
      check_dlls(exam, *resolution.choice);
    } else if constexpr (os::is_arm) {
      check_arm_build(exam, *resolution.choice, exam.index().arm_platform());
    }
  }
}

}  // namespace softcu::doctor
