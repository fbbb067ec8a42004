#include "subject/packages.hpp"

#include "base/progress.hpp"
#include "catalog/layouts.hpp"
#include "discover/record.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace softcu::subject {
namespace {

using base::cat;
using base::Strings;

constexpr std::string_view dist_info = ".dist-info";

bool may_be_subpackage(std::string_view name) {
  return !base::has_text(name, ".") && name != "__pycache__" && name != "include";
}

/// The import name that a path under site-packages belongs to; "" if it is not Python's.
std::string module_of(std::string_view path) {
  const std::string_view top = path.substr(0, path.find('/'));
  if (top.size() < path.size()) return std::string(may_be_subpackage(top) ? top : "");
  const bool is_module = base::ends_with(top, ".py") || is_shared_object_name(top);
  return std::string(is_module ? top.substr(0, top.find('.')) : "");
}

void add_folder(const std::string& top, Package& package) {
  package.landmarks.push_back(os::child(top, "__init__.py"));
  Strings folders = {top};
  std::size_t entries = 0;
  // The limit also ends the walk if symbolic links form a loop.
  for (std::size_t next = 0; next < folders.size() && entries < most_package_entries; ++next) {
    for (const std::string& name : os::list_folder(folders[next])) {
      ++entries;
      const std::string path = os::child(folders[next], name);
      if (is_shared_object_name(name)) {
        package.files.push_back(path);
      } else if (may_be_subpackage(name) && os::is_folder(path)) {
        folders.push_back(path);
      }
    }
  }
}

void add_distribution(const std::string& site_packages, const std::string& folder,
                      Package& package) {
  const std::string record = cat(site_packages, "/", folder, "/RECORD");
  package.landmarks.push_back(record);
  for (const discover::RecordedFile& file : discover::read_record(record)) {
    const std::string module = module_of(file.path);
    if (!module.empty()) base::add_once(package.modules, module);
    if (is_shared_object_name(os::file_name(file.path))) {
      package.files.push_back(os::child(site_packages, file.path));
    }
  }
  if (package.files.empty()) return;
  for (Requirement& each : read_requirements(os::child(site_packages, folder))) {
    package.searches_itself |= each.name == "cuda-pathfinder" || each.name == "softcu";
    package.requirements.push_back(std::move(each));
  }
}

Package with_files_sorted(Package package) {
  Strings& files = package.files;
  std::sort(files.begin(), files.end());
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return package;
}

bool is_nvidias(const Package& package) {
  const auto is_wheel_folder = [](const std::string& module) {
    return base::contains(base::split(catalog::wheel_roots, ' '), module);
  };
  return !package.modules.empty() &&
         std::all_of(package.modules.begin(), package.modules.end(), is_wheel_folder);
}

}  // namespace

bool is_shared_object_name(std::string_view name) {
  if constexpr (os::is_windows) {
    const std::string lowered = base::lower(name);
    return base::ends_with(lowered, ".dll") || base::ends_with(lowered, ".pyd");
  }
  return base::ends_with(name, ".so") ||
         (base::has_text(name, ".so.") && base::is_digit(name.back()));
}

std::optional<Package> find_package(const std::string& site_packages, const std::string& name) {
  Package package{name, {}, {}, {}};
  const std::string folder = os::child(site_packages, base::replace_all(name, ".", "/"));
  if (os::is_folder(folder)) add_folder(folder, package);
  const std::string wanted = pips_spelling(name);
  Strings records;
  for (const std::string& child : os::list_folder(site_packages)) {
    if (child == name + ".py") package.landmarks.push_back(os::child(site_packages, child));
    if (base::starts_with(child, name + ".") && is_shared_object_name(child)) {
      package.files.push_back(os::child(site_packages, child));
    }
    if (!base::ends_with(child, dist_info)) continue;
    // A GPU build is often published under a longer name, such as onnxruntime-gpu. Its RECORD may
    // list binaries outside the package's own folder.
    const std::string distribution = distribution_of(child);
    if (distribution == wanted || distribution == wanted + "-gpu" ||
        base::starts_with(distribution, wanted + "-cu")) {
      records.push_back(child);
    }
  }
  if (!package.landmarks.empty() || !package.files.empty()) {
    package.modules.push_back(name.substr(0, name.find('.')));
  } else if (records.empty()) {
    return std::nullopt;
  }
  for (const std::string& record : records) add_distribution(site_packages, record, package);
  base::report_progress(cat("reading the package ", name));
  return with_files_sorted(std::move(package));
}

std::vector<Package> all_packages(const std::string& site_packages) {
  base::report_progress(cat("reading the packages in ", site_packages));
  Strings children = os::list_folder(site_packages);
  std::sort(children.begin(), children.end());
  std::vector<Package> packages;
  Strings listed;
  const auto keep = [&](Package package) {
    listed.insert(listed.end(), package.modules.begin(), package.modules.end());
    if (package.files.empty() || is_nvidias(package)) return;
    packages.push_back(with_files_sorted(std::move(package)));
  };
  for (const std::string& child : children) {
    if (!base::ends_with(child, dist_info)) continue;
    Package package{distribution_of(child), {}, {}, {}};
    add_distribution(site_packages, child, package);
    keep(std::move(package));
  }
  for (const std::string& child : children) {
    const std::string path = os::child(site_packages, child);
    // Only a folder with an __init__.py is walked. A project's folder may be on sys.path too, with
    // gigabytes of data that nothing imports.
    const bool is_package = may_be_subpackage(child) && os::is_file(os::child(path, "__init__.py"));
    const std::string module = child.substr(0, child.find('.'));
    if ((!is_package && !is_shared_object_name(child)) || base::contains(listed, module)) continue;
    Package package{module, {module}, {}, {}};
    is_package ? add_folder(path, package) : package.files.push_back(path);
    keep(std::move(package));
  }
  return packages;
}

}  // namespace softcu::subject
