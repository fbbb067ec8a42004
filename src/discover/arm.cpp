#include "discover/arm.hpp"

#include "discover/system.hpp"

namespace softcu::discover {
namespace {

using catalog::Entry;

/// The kind of machine that a file was built for, judging by its folder. Files that work on both
/// kinds, such as compilers, give `unknown`.
ArmPlatform built_for(const Candidate& candidate) {
  const Entry& entry = *candidate.entry;
  if (entry.kind != catalog::Kind::library || !entry.is(Entry::in_toolkit) ||
      entry.is(Entry::needs_no_driver)) {
    return ArmPlatform::unknown;
  }
  if (base::has_text(candidate.real_folder, "/targets/aarch64-linux/")) return ArmPlatform::jetson;
  // NVIDIA's aarch64 wheels hold the servers' build.
  const bool is_sbsa =
      base::has_text(candidate.real_folder, "/targets/sbsa-linux/") || !candidate.wheel.empty();
  return is_sbsa ? ArmPlatform::server : ArmPlatform::unknown;
}

}  // namespace

ArmPlatform read_arm_platform(const Machine& machine) {
  constexpr std::size_t enough = 256;
  constexpr int jetpack_7 = 38;
  // The file starts like this: "# R36 (release), REVISION: 4.7, ..."
  const std::string release = os::read_start(machine.root + "/etc/nv_tegra_release", enough);
  if (const int number = base::Version(base::after(release, "# R"))[0]) {
    return number < jetpack_7 ? ArmPlatform::jetson : ArmPlatform::unknown;
  }
  // A container on a Jetson may lack that file. Other signs of a Jetson show that this is no
  // server, but not which JetPack it has, since an Orin can run either JetPack 6 or 7.
  const std::string chips = os::read_start(machine.root + "/proc/device-tree/compatible", enough);
  const bool has_jetson_driver = os::is_folder(machine.root + "/usr/lib/aarch64-linux-gnu/tegra");
  if (base::has_text(chips, "nvidia,tegra") || has_jetson_driver) return ArmPlatform::unknown;
  return read_module_version(machine).empty() ? ArmPlatform::unknown : ArmPlatform::server;
}

Warning platform_warning(const Candidate& candidate, ArmPlatform machine) {
  const ArmPlatform own = built_for(candidate);
  if (own == ArmPlatform::unknown || machine == ArmPlatform::unknown || own == machine) return {};
  return {own == ArmPlatform::server ? Warning::built_for_server : Warning::built_for_jetson,
          &candidate};
}

}  // namespace softcu::discover
