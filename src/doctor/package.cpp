#include "doctor/package.hpp"

#include "base/quoting.hpp"
#include "discover/record.hpp"
#include "discover/wheels.hpp"
#include "os/path.hpp"
#include "subject/builds.hpp"
#include "subject/packages.hpp"
#include "subject/uses.hpp"

namespace softcu::doctor {
namespace {

using base::cat;
using discover::RecordedFile;
using subject::Needs;
using subject::Requirement;
using subject::Requirements;

std::string site_of(const std::string& record) { return os::parent(os::parent(record)); }

bool requires_a_library(const Requirements& requirements) {
  return std::any_of(requirements.begin(), requirements.end(), [](const Requirement& each) {
    return !each.is_extra && !subject::required_sonames({each}).empty();
  });
}

struct Distribution {
  std::string name;
  std::string version;
  std::string site_packages;
  std::string dist_info;
  std::vector<RecordedFile> binaries;  ///< Shared objects, and what is large enough to be a tool

  explicit Distribution(const std::string& record)
      : site_packages(site_of(record)), dist_info(os::parent(record)) {
    constexpr unsigned long long large = 1U << 20U;
    const std::string folder(os::file_name(dist_info));
    name = base::replace_all(folder.substr(0, folder.find('-')), "_", "-");
    version = base::after(folder.substr(0, folder.rfind('.')), "-");
    for (RecordedFile& file : discover::read_record(record)) {
      if (subject::is_shared_object_name(os::file_name(file.path)) ||
          (base::has_text(file.path, "/bin/") && file.size.value_or(0) >= large))
        binaries.push_back(std::move(file));
    }
  }

  os::FileStatus status(const RecordedFile& file) const {
    return os::status(os::child(site_packages, file.path));
  }

  std::string reinstall() const { return resolve::reinstall_wheel(name, version); }
};

std::vector<Distribution> distributions_in(const std::string& site_packages) {
  std::vector<Distribution> all;
  for (const std::string& name : os::list_folder(site_packages)) {
    if (base::ends_with(name, ".dist-info"))
      all.emplace_back(cat(site_packages, "/", name, "/RECORD"));
  }
  return all;
}

void check_gone(Examination& exam, const Needs& package, const Distribution& owner,
                const RecordedFile& file) {
  bool is_largest = true;
  for (const RecordedFile& other : owner.binaries) {
    is_largest &= other.size.value_or(0) <= file.size.value_or(0);
    // A missing build is fine if one for another CUDA release remains. People delete the builds
    // that they do not need, to make a container image smaller.
    if (subject::without_build_number(other.path) == subject::without_build_number(file.path) &&
        owner.status(other).kind == os::FileStatus::Kind::file)
      return;
  }
  const bool is_linked = std::any_of(
      package.binaries.begin(), package.binaries.end(), [&](const subject::Binary& user) {
        return base::contains(user.linkage.needed, os::file_name(file.path));
      });
  exam.add("damaged-file", is_largest || is_linked ? Severity::error : Severity::warning,
           cat("pip lists ", owner.name, " ", owner.version, ", but ",
               os::child(owner.site_packages, file.path), " is gone"),
           owner.reinstall())
      .hinders = true;
}

/// What a word of a distribution's name says of the build: 1 for "gpu", "cuda", "cu12" or
/// "cuda12x", -1 for "cpu", and 0 if there is no such word.
int named_build(const Distribution& distribution) {
  const std::string name = base::lower(distribution.name);
  for (const std::string_view word : base::split(name, '-')) {
    const std::string_view letters = word.substr(0, word.find_first_of("0123456789"));
    if (word == "cpu") return -1;
    if (word == "gpu" || letters == "cuda" || (letters == "cu" && letters != word)) return 1;
  }
  return 0;
}

/// Like `named_build`, but a name that says nothing also gives 1 if the distribution requires a
/// CUDA library, or if a file that is still its own uses one.
int likely_build(const Needs& package, const Distribution& distribution) {
  if (const int named = named_build(distribution)) return named;
  for (const subject::Binary& binary : package.binaries) {
    for (const RecordedFile& file : distribution.binaries) {
      if (!binary.uses.empty() && file.size == binary.size &&
          os::file_name(file.path) == os::file_name(binary.linkage.path))
        return 1;
    }
  }
  return requires_a_library(subject::read_requirements(distribution.dist_info)) ? 1 : 0;
}

/// Reports a file whose size differs from its RECORD. Often a package's CPU build and its GPU
/// build, such as onnxruntime and onnxruntime-gpu, own the same files, and the later installation
/// has overwritten the earlier. The fix keeps the GPU build, if there is evidence of which that is.
void check_changed(Examination& exam, const Needs& package, const std::vector<Distribution>& all,
                   const Distribution& owner, const RecordedFile& file) {
  const std::string path = os::child(owner.site_packages, file.path);
  const auto keep = [](const Distribution& kept, const Distribution& removed) {
    return cat("pip uninstall -y ", base::shell_word(removed.name), " && ", kept.reinstall());
  };
  for (const Distribution& other : all) {
    const auto is_it = [&](const RecordedFile& each) {
      return each.path == file.path && each.size == other.status(each).size;
    };
    if (std::none_of(other.binaries.begin(), other.binaries.end(), is_it)) continue;
    const int lead = likely_build(package, owner) - likely_build(package, other);
    // The owner's use of CUDA may have been overwritten, so the names must also speak against it.
    const bool is_spare = lead < 0 && named_build(owner) < named_build(other);
    exam.add("damaged-file", lead > 0 ? Severity::error : Severity::note,
             cat(other.name, " ", other.version, " has overwritten ", path, " of ", owner.name, " ",
                 owner.version),
             lead > 0   ? keep(owner, other)
             : is_spare ? keep(other, owner)
                        : cat("if you want ", owner.name, " instead, ", owner.reinstall()));
    return;
  }
  // This is only a note, because conda and Nix patch binaries after their RECORD is written.
  exam.add("damaged-file", Severity::note,
           cat(path, " is not the file that ", owner.name, " ", owner.version, " lists"),
           owner.reinstall());
}

}  // namespace

Requirements requirements_of(const Needs& package, bool with_indirect) {
  Requirements own;
  Requirements indirect;
  for (const std::string& record : package.records()) {
    for (Requirement& each : subject::read_requirements(os::parent(record))) {
      // Only NVIDIA's cuda-* packages are followed, as they say which of its wheels go together.
      if (with_indirect && base::starts_with(each.name, "cuda-")) {
        for (Requirement& next : subject::installed_requirements(site_of(record), each.name))
          indirect.push_back(std::move(next));
      }
      own.push_back(std::move(each));
    }
  }
  own.insert(own.end(), indirect.begin(), indirect.end());
  return own;
}

std::vector<Needs> frameworks_of(const discover::Machine& machine, const Needs& package) {
  std::vector<Needs> found;
  base::Strings seen;
  if (package.searches_itself || !package.uses_cuda()) return found;
  for (const std::string& record : package.records()) {
    for (const Requirement& each : subject::read_requirements(os::parent(record))) {
      if (each.is_extra || base::contains(seen, each.name) ||
          !subject::required_sonames({each}).empty())
        continue;
      seen.push_back(each.name);
      if (!requires_a_library(subject::installed_requirements(site_of(record), each.name)))
        continue;
      const Result<Needs> needs = subject::read_package(machine, each.name);
      if (needs && !needs->searches_itself && looks_in_wheels(*needs)) found.push_back(*needs);
    }
  }
  return found;
}

bool looks_in_wheels(const Needs& package) {
  return std::any_of(package.binaries.begin(), package.binaries.end(),
                     [](const subject::Binary& binary) {
                       return subject::entry_of(binary.linkage.soname) == nullptr &&
                              base::has_text(binary.linkage.search_path, "../nvidia/");
                     });
}

bool is_fixed(const discover::Machine& machine, const Needs& package) {
  constexpr std::size_t largest_list = std::size_t{1} << 20U;
  discover::Folders folders;
  for (const std::string& site : discover::site_packages_of(folders, machine)) {
    if (!os::is_file(os::child(site, "softcu-fixes.pth"))) continue;
    // docs/fix.md has the format.
    const std::string list =
        os::read_start(os::child(site, "_softcu_fixes/fixes.txt"), largest_list);
    for (const std::string_view line : base::split(list, '\n')) {
      for (const std::string_view module : base::split(base::after(base::trim(line), " "), ' ')) {
        if (line[0] != '#' && base::contains(package.modules, module)) return true;
      }
    }
  }
  return false;
}

void check_records(Examination& exam, const Needs& package) {
  for (const std::string& record : package.records()) {
    const Distribution owner(record);
    std::vector<Distribution> all;  // Read only if a file has changed.
    for (const RecordedFile& file : owner.binaries) {
      const os::FileStatus status = owner.status(file);
      if (status.kind == os::FileStatus::Kind::missing) {
        check_gone(exam, package, owner, file);
      } else if (file.size.value_or(status.size) != status.size) {
        if (all.empty()) all = distributions_in(owner.site_packages);
        check_changed(exam, package, all, owner, file);
      }
    }
  }
}

}  // namespace softcu::doctor
