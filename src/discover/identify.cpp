// Works out a candidate's version, CUDA major and source, each from the best evidence available.
#include "discover/dlls.hpp"
#include "discover/inspect.hpp"
#include "discover/toolkit.hpp"
#include "os/path.hpp"

namespace softcu::discover {
namespace {

using base::cat;
using base::Version;
using catalog::Entry;
using catalog::Kind;

/// As much of the version as the soname gives reliably, which is usually just the first number.
Version soname_number(const Candidate& candidate) {
  const catalog::LibraryName name = catalog::parse_library_name(candidate.soname);
  const Version version = catalog::version_in(name);
  // A soname's second number can mislead: CUDA 11.8 still has libcudart.so.11.0 and
  // libnvrtc.so.11.2.
  return version.empty() || name.entry->is(Entry::release_in_soname) ? version : version.first(1);
}

/// Toolkits and conda link the soname to a file with the whole version in its name.
Version version_in_file_name(const Candidate& candidate, std::string_view real_path) {
  const Entry& entry = *candidate.entry;
  const Version number = catalog::parse_library_name(os::file_name(real_path)).number;
  // A driver's version starts with a three-digit branch, as in libcuda.so.550.90.07. The
  // libcuda.so.1.1 of WSL and Jetson gives no version.
  if (entry.is(Entry::in_driver)) return number[0] >= 100 ? number : Version();
  return number.size() >= 3 && !entry.is(Entry::file_hides_version) ? number : Version();
}

Version version_in_file(const Candidate& candidate, const std::string& real_file) {
  if (!os::is_windows || candidate.entry->kind != Kind::library) {
    return version_in_file_name(candidate, real_file);
  }
  const Version version = dll_version(*candidate.entry, real_file);
  return version.agrees_with(soname_number(candidate)) ? version : Version();
}

Version version_in_installation(const Candidate& candidate, Installation& installation) {
  const Entry& entry = *candidate.entry;
  Version number = soname_number(candidate);
  const auto fits = [&](const Version& version) {
    return !version.empty() && version.agrees_with(number);
  };
  Version version = installation.recorded_version(entry);
  if (entry.kind == Kind::headers) {
    // If the headers' macros disagree with the installer's records, trust the macros, since they
    // are what the compiler will see.
    const Version macros = header_version(candidate.path, entry);
    if (version.empty() || !macros.agrees_with(version)) version = macros;
  }
  if (fits(version)) return version;
  if (entry.kind == Kind::library) {
    version = installation.companion_version(entry, candidate.real_folder);
    if (fits(version)) return version;
    if (number.size() > 1) return number;
  }
  version = entry.is(Entry::toolkit_versioned) ? installation.release()
                                               : installation.version_in_headers(entry);
  return fits(version) ? version : number;
}

std::string source_of(const Candidate& candidate, const Installation& installation) {
  const SearchDir& dir = *candidate.dir;
  std::string package;
  if (!candidate.wheel.empty()) {
    package = cat("wheel ", candidate.wheel);
  } else if (installation.is_conda()) {
    package = cat("conda ", installation.root());
  }
  if (package.empty()) {
    const bool is_system = dir.via == "system";
    return is_system ? cat("system ", installation.root()) : dir.via;
  }
  const bool is_usual_way = dir.tier == Tier::wheels || dir.tier == Tier::conda;
  return is_usual_way ? package : cat(package, ", through ", dir.via);
}

}  // namespace

void identify(Candidate& candidate, const std::string& real_file, Installation& installation) {
  const Entry& entry = *candidate.entry;
  const std::string file =
      entry.kind == Kind::headers ? os::child(candidate.path, entry.file) : candidate.path;
  candidate.version = version_in_file(candidate, real_file);
  // NVIDIA's wheels have the version of their library. ROCm's one wheel holds many libraries, each
  // with a version of its own, so the wheel's version is not used for them.
  const bool shares_version = !catalog::stack_of(entry).is_self_contained;
  const Version number = shares_version ? soname_number(candidate) : Version();
  const std::optional<Wheel> wheel = installation.wheel_of(entry, file, number);
  if (wheel) {
    candidate.wheel = wheel->name;

    if (shares_version && !wheel->version.empty()) candidate.version = wheel->version;
    if (candidate.version.empty()) candidate.version = soname_number(candidate);
    if (candidate.version.empty() && entry.kind == Kind::headers) {
      candidate.version = header_version(candidate.path, entry);
    }
  } else if (candidate.version.empty() && !entry.is(Entry::in_driver)) {
    candidate.version = version_in_installation(candidate, installation);
  }
  candidate.source = source_of(candidate, installation);

  if (entry.is(Entry::in_driver)) return;
  int& major = candidate.cuda_major;
  major = installation.major_of(entry, candidate.version, wheel, candidate.needed);
  // Conda keeps a whole environment to one CUDA major, so a separately released library such as
  // cuDNN gets the environment's major.
  const bool is_per_major = entry.kind == Kind::library && !entry.is(Entry::needs_no_driver);
  if (major == 0 && installation.is_conda() && is_per_major) major = installation.release()[0];
}

}  // namespace softcu::discover
