#include "discover/installation.hpp"

#include "discover/conda.hpp"
#include "discover/record.hpp"
#include "discover/system.hpp"
#include "discover/toolkit.hpp"
#include "os/path.hpp"

namespace softcu::discover {

using base::Strings;
using base::Version;
using catalog::Entry;
using catalog::Kind;

std::string installation_root(Folders& folders, const std::string& folder) {
  std::string site_packages = site_packages_above(folders, folder);
  return site_packages.empty() ? toolkit_root(folder) : site_packages;
}

Installation::Installation(Folders& folders, std::string root)
    : folders_(folders),
      root_(std::move(root)),
      real_root_(os::real_path(root_)),
      is_conda_(is_conda_prefix(root_)),
      prefixes_(toolkit_prefixes(folders, root_)) {
  // A folder named nvidia usually holds wheels, but /usr/local/nvidia and /opt/nvidia do not. The
  // search order reaches those two separately.
  if (!base::ends_with(root_, "/usr/local") && os::file_name(root_) != "opt") {
    wheel_prefixes_ = wheel_prefixes(folders, root_);
  }
}

const Strings& Installation::folders_for(Kind kind) {
  std::optional<Strings>& found = folders_by_kind_.at(static_cast<std::size_t>(kind));
  if (found) return *found;
  found.emplace();
  for (const Strings* prefixes : {&prefixes_, &wheel_prefixes_}) {
    const bool in_wheel = prefixes == &wheel_prefixes_;
    const auto& by_kind = in_wheel ? catalog::layout.wheel_folders : catalog::layout.folders;
    const std::string subfolders = for_processor(by_kind[static_cast<std::size_t>(kind)]);
    for (const std::string& prefix : *prefixes) {
      const Strings inside = folders_.existing(prefix, subfolders);
      found->insert(found->end(), inside.begin(), inside.end());
      if (inside.empty() || !in_wheel) found->push_back(prefix);
    }
  }
  return *found;
}

bool Installation::is_in_wheel(const std::string& path) const {
  return std::any_of(wheel_prefixes_.begin(), wheel_prefixes_.end(),
                     [&](const std::string& prefix) { return os::is_within(path, prefix); });
}

std::optional<Wheel> Installation::wheel_of(const Entry& entry, const std::string& path,
                                            const Version& number) {
  if (!is_in_wheel(path)) return std::nullopt;
  const std::string_view relative = std::string_view(path).substr(root_.size() + 1);
  if (os::is_windows && os::is_within(relative, torch_folder)) {
    return Wheel{"", {}, torch_cuda_major(folders_, root_), ""};
  }
  const int folder_major = major_of_wheel_folder(relative);
  std::vector<Wheel> wheels;
  for (Wheel& wheel : wheels_for(folders_, root_, entry)) {
    // From CUDA 13, the toolkit's wheels have no -cuNN suffix. Their major is in the name of the
    // folder that they share, such as nvidia/cu13.
    const bool shares_folder = wheel.cuda_major == 0 && entry.is(Entry::in_toolkit);
    if (wheel.cuda_major == 0) wheel.cuda_major = folder_major;
    const bool is_here =
        shares_folder ? folder_major != 0 && catalog::fits_major(entry, wheel.version, folder_major)
                      : folder_major == 0 || wheel.cuda_major == folder_major;
    const bool is_in_variants_folder =
        base::has_text(relative, base::replace_all(catalog::wheel_variant, "-", "_"));
    if (is_here && is_in_variants_folder == base::has_text(wheel.name, catalog::wheel_variant) &&
        number.first(1).agrees_with(wheel.version))
      wheels.push_back(wheel);
  }
  if (wheels.size() == 1) return wheels.front();
  // Wheels for two majors may install the same path, and overwrite each other. The size in each
  // wheel's RECORD shows whose file is there now.
  for (const Wheel& wheel : wheels) {
    for (const RecordedFile& file : read_record(wheel.record)) {
      if (file.path == relative && file.size == os::status(path).size) return wheel;
    }
  }
  // No wheel claims the file. That happens in a frozen application, such as PyInstaller's, which
  // keeps the wheels' folders but not their records.
  return Wheel{"", {}, folder_major, ""};
}

const std::string& Installation::version_json() {
  constexpr std::size_t largest = std::size_t{256} << 10U;
  if (!version_json_) version_json_ = os::read_start(os::child(root_, "version.json"), largest);
  return *version_json_;
}

Version Installation::recorded_version(const Entry& entry) {
  for (const std::string_view package : base::split(entry.package, ' ')) {
    Version version = is_conda_ ? conda_version(folders_, root_, package)
                                : listed_version(version_json(), package);
    if (!version.empty()) return version;
  }
  return {};
}

Version Installation::version_in_headers(const Entry& entry) {
  if (entry.version_macros.empty() && !entry.is(Entry::toolkit_versioned)) return {};
  for (const std::string& folder : folders_for(Kind::headers)) {
    Version version = is_in_wheel(folder) ? Version() : header_version(folder, entry);
    if (!version.empty()) return version;
  }
  return {};
}

Version Installation::companion_version(const Entry& entry, const std::string& folder) {
  Version version;
  for (const LibraryFile& file : folders_.libraries(folder)) {
    const Entry& other = *file.parsed.entry;
    if (!other.is(Entry::release_in_soname) || other.name != entry.companions ||
        file.parsed.number.empty())
      continue;
    if (!version.agrees_with(file.parsed.number)) return {};
    version = file.parsed.number.first(2);
  }
  return version;
}

const Version& Installation::stated_release() {
  if (stated_release_) return *stated_release_;
  const Version version = is_conda_ ? conda_version(folders_, root_, "cuda-version")
                                    : listed_version(version_json(), "cuda");
  return stated_release_.emplace(
      version.empty() && is_conda_ ? conda_version(folders_, root_, "cudatoolkit") : version);
}

Version Installation::find_release() {
  Version version = stated_release();
  if (version.empty()) version = version_in_headers(*catalog::named("cudart"));
  if (!version.empty()) return version.first(2);

  for (const std::string& folder : folders_for(Kind::library)) {
    if (is_in_wheel(folder)) break;
    for (const LibraryFile& file : folders_.libraries(folder)) {
      const Entry& entry = *file.parsed.entry;
      const bool gives_minor =
          file.parsed.number.size() >= (entry.is(Entry::release_in_soname) ? 2 : 3);
      if (!entry.is(Entry::toolkit_versioned) || entry.is(Entry::file_hides_version) ||
          !gives_minor) {
        continue;
      }
      // If the libraries are of several releases, the installation as a whole has none.
      if (!version.first(2).agrees_with(file.parsed.number)) return {};
      version = file.parsed.number;
    }
  }
  const bool is_named_for_cuda = base::has_text(os::file_name(real_root_), "cuda") ||
                                 os::same_name(os::file_name(os::parent(real_root_)), "cuda");
  if (version.empty() && is_named_for_cuda && !base::has_text(os::file_name(real_root_), "cudnn")) {
    version = version_in_name(os::file_name(real_root_));
  }
  return version.first(2);
}

int Installation::major_of(const Entry& entry, const Version& version,
                           const std::optional<Wheel>& wheel, const Strings& needed) {
  if (entry.is(Entry::major_versioned) && !version.empty()) return version[0];
  if (wheel && wheel->cuda_major != 0) return wheel->cuda_major;
  // The installation's release counts only for the toolkit's own libraries. A separately released
  // one, such as cuDNN, may have been copied into any toolkit.
  const bool is_own_part = !wheel && entry.is(Entry::in_toolkit);
  int stated = is_own_part ? stated_release()[0] : 0;
  if (!catalog::fits_major(entry, version, stated)) stated = 0;
  int guess = catalog::major_of(entry, version);
  for (const std::string& soname : needed) {
    const catalog::LibraryName name = catalog::parse_library_name(soname);
    if (name.entry == nullptr) continue;
    if (!catalog::fits_major(*name.entry, catalog::version_in(name), stated)) stated = 0;
    if (guess == 0) guess = catalog::major_of(name);
  }
  if (stated != 0) return stated;
  return guess == 0 && is_own_part ? release()[0] : guess;
}

const Version& Installation::release() {
  if (!release_) release_ = find_release();
  return *release_;
}

}  // namespace softcu::discover
