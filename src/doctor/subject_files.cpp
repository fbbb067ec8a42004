#include "doctor/subject_files.hpp"

#include "binary/image.hpp"
#include "discover/record.hpp"
#include "os/command.hpp"
#include "os/path.hpp"

namespace softcu::doctor {
namespace {

using base::cat;
using base::Strings;

constexpr std::size_t most_entries = 200'000;
constexpr std::size_t largest_metadata = std::size_t{1} << 20U;

bool is_shared_object_name(std::string_view name) {
  if constexpr (os::is_windows) {
    const std::string lowered = base::lower(name);
    return base::ends_with(lowered, ".dll") || base::ends_with(lowered, ".pyd");
  }
  return base::ends_with(name, ".so") || base::has_text(name, ".so.");
}

void add_shared_objects(const std::string& top, Strings& files) {
  Strings folders = {top};
  std::size_t entries = 0;
  // The limit also ends a walk round a loop of links.
  for (std::size_t next = 0; next < folders.size() && entries < most_entries; ++next) {
    for (const std::string& name : os::list_folder(folders[next])) {
      ++entries;
      const std::string path = os::child(folders[next], name);
      if (is_shared_object_name(name)) {
        files.push_back(path);
      } else if (!base::has_text(name, ".") && name != "__pycache__" && name != "include" &&
                 os::is_folder(path)) {
        folders.push_back(path);
      }
    }
  }
}

std::string normalised(std::string_view name) {
  return base::replace_all(base::replace_all(base::lower(name), "-", "_"), ".", "_");
}

/// Finds a package by its import name, or by the name that pip knows it by.
std::optional<SubjectFiles> package_in(const std::string& site_packages, const std::string& name) {
  const std::string top = base::replace_all(name, ".", "/");
  SubjectFiles found{{}, true, false};
  bool exists = os::is_folder(os::child(site_packages, top));
  if (exists) add_shared_objects(os::child(site_packages, top), found.files);
  for (const std::string& child : os::list_folder(site_packages)) {
    const std::string path = os::child(site_packages, child);
    if (base::starts_with(child, name + ".") && is_shared_object_name(child))
      found.files.push_back(path);
    // cupy comes from cupy_cuda13x, with more folders than its own.
    const std::string distribution = normalised(child.substr(0, child.find('-')));
    const bool is_its = distribution == normalised(name) ||
                        base::starts_with(distribution, normalised(name) + "_cu");
    if (!is_its || !base::ends_with(child, ".dist-info")) continue;
    exists = true;
    for (const discover::RecordedFile& file : discover::read_record(path + "/RECORD")) {
      if (is_shared_object_name(os::file_name(file.path)))
        found.files.push_back(os::child(site_packages, file.path));
    }
    const std::string metadata = normalised(os::read_start(path + "/METADATA", largest_metadata));
    found.searches_itself |= base::has_text(metadata, "requires_dist: cuda_pathfinder") ||
                             base::has_text(metadata, "requires_dist: softcu");
  }
  if (!exists && found.files.empty()) return std::nullopt;
  std::sort(found.files.begin(), found.files.end());
  found.files.erase(std::unique(found.files.begin(), found.files.end()), found.files.end());
  return found;
}

Result<SubjectFiles> binary_at(const std::string& path) {
  // A program's $ORIGIN is where its links lead.
  const std::string real = os::real_path(path);
  const binary::Image image(real.empty() ? path : real);
  if (image.error() == binary::ReadError::none) return SubjectFiles{{real}, false, false};
  return Error{cat(path, " ", image.problem()),
               "name a program, a shared library or a Python package"};
}

}  // namespace

Result<SubjectFiles> subject_files(const discover::CandidateIndex& index,
                                   const std::string& subject) {
  if (os::has_folder(subject) || os::is_file(subject)) return binary_at(subject);
  Strings searched;
  for (const discover::SearchDir& dir : index.dirs()) {
    if (dir.tier != discover::Tier::wheels) continue;
    if (std::optional<SubjectFiles> found = package_in(dir.folder, subject))
      return std::move(*found);
    searched.push_back(dir.folder);
  }
  if (const std::string program = os::find_program(subject); !program.empty())
    return binary_at(program);
  return Error{
      cat("no file, program or Python package is named \"", subject, "\"",
          searched.empty() ? ""
                           : cat("; packages were looked for in ", base::join(searched, ", "))),
      "for a package, activate its environment or run python -m softcu there"};
}

}  // namespace softcu::doctor
