#include "subject/process.hpp"

#include "binary/image.hpp"
#include "catalog/catalog.hpp"
#include "discover/dlls.hpp"
#include "os/loader_traits.hpp"
#include "os/path.hpp"

namespace softcu::subject {
namespace {

using base::cat;
using base::Strings;

std::string bound_name(std::string_view name) {
  return os::is_windows ? base::lower(name) : std::string(name);
}

}  // namespace

/// The folders of a file's RPATH or RUNPATH that the loader accepts. In secure mode $ORIGIN must be
/// at the start of an entry. In the program itself it must also lead to a system folder, because
/// anyone can make a hard link to the program in a folder of their own.
Strings Process::trusted_folders(const Linkage& linkage) const {
  if (!is_secure_) return loader_.own_folders(linkage);
  Strings folders;
  Linkage one_entry = linkage;
  for (const std::string_view entry : base::split(linkage.search_path, ':')) {
    one_entry.search_path = base::replace_all(entry, "${ORIGIN}", "$ORIGIN");
    const std::string folder = loader_.own_folders(one_entry).front();
    const std::size_t origin = one_entry.search_path.rfind("$ORIGIN");
    const bool is_allowed =
        linkage.path != program_ || loader_.is_default_folder(os::real_path(folder));
    if (origin == std::string::npos || (origin == 0 && is_allowed)) folders.push_back(folder);
  }
  return folders;
}

std::size_t Process::add(const std::string& path, const Strings& inherited,
                         const std::string& via) {
  const LoaderFile& file = loader_.read(path);
  // The loader recognises a file that it has already loaded under another name.
  for (std::size_t index = 0; index < objects_.size(); ++index) {
    if (objects_[index].file->id == file.id) return index;
  }
  Strings rpath = file.linkage.is_runpath ? Strings() : trusted_folders(file.linkage);
  for (const std::string& folder : inherited) base::add_once(rpath, folder);
  objects_.push_back({&file, std::move(rpath), via});
  const std::string name = os::is_windows ? bound_name(os::file_name(path)) : file.linkage.soname;
  if (!name.empty()) bound_.emplace(name, objects_.size() - 1);
  return objects_.size() - 1;
}

Link Process::find(const Object& user, const std::string& soname) {
  const Linkage& linkage = user.file->linkage;
  if (const auto known = bound_.find(bound_name(soname)); known != bound_.end()) {
    const Object& object = objects_[known->second];
    return {linkage.path, soname, object.file->linkage.path, object.via};
  }
  // A RUNPATH switches off every RPATH, also the inherited ones, for this file's own requests.
  return loader_.find(
      linkage.path, soname,
      {linkage.is_runpath ? Strings() : user.rpath, library_path_,
       linkage.is_runpath ? trusted_folders(linkage) : Strings(), linkage.skips_default_folders});
}

Link Process::find(const std::string& user, const std::string& soname) {
  const LoaderFile& file = loader_.read(user);
  for (const Object& object : objects_) {
    if (object.file->id == file.id) return find(object, soname);
  }
  Strings rpath = trusted_folders(file.linkage);
  rpath.insert(rpath.end(), program_rpath_.begin(), program_rpath_.end());
  return find(Object{&file, std::move(rpath), ""}, soname);
}

/// Whether a DLL that is on PATH would be missed by Python's import, which does not search PATH.
/// Conda's Python adds its Library/bin to the search. A package may add other folders as it runs,
/// which we cannot see. So only CUDA's libraries are reported as hidden: if that guess is wrong,
/// preloading them does no harm.
bool Process::is_hidden_from_python(const Link& link) const {
  return link.via == "PATH" && catalog::parse_library_name(link.soname).entry != nullptr &&
         !os::same_name(os::parent(link.path), os::child(os::parent(program_), "Library/bin"));
}

void Process::load(std::size_t user, const std::string& soname) {
  Link& link = links_.emplace_back(find(objects_[user], soname));
  if (os::is_windows && is_importing_ && is_hidden_from_python(link)) link.path.clear();
  if (link.path.empty()) return;
  const std::size_t index = add(link.path, Strings(objects_[user].rpath), link.via);
  link.path = objects_[index].file->linkage.path;
  bound_.emplace(bound_name(soname), index);
}

/// Loads dependencies breadth first, as the dynamic loader does.
void Process::load_dependencies() {
  for (; walked_ < objects_.size() && links_.size() < most_links; ++walked_) {
    const Linkage& linkage = objects_[walked_].file->linkage;
    // Windows' own DLLs are assumed to load. They import names that only its loader can resolve.
    const bool is_windows_own =
        os::is_windows && loader_.is_default_folder(os::parent(linkage.path)) &&
        catalog::parse_library_name(os::file_name(linkage.path)).entry == nullptr;
    if (objects_[walked_].was_loaded || is_windows_own) continue;
    for (const std::string& name : linkage.delay_loaded) {
      links_.push_back(find(objects_[walked_], name));
      links_.back().is_delayed = true;
    }
    for (const std::string& soname : linkage.needed) {
      if (!os::is_windows || !discover::is_api_set(soname)) load(walked_, soname);
    }
  }
}

void Process::add_preloads() {
  for (const std::string& name : loader_.preloads(is_secure_)) {
    // The loader skips a preload that it cannot load, with only a warning.
    const std::string path = find(program_, name).path;
    if (path.empty() || loader_.read(path).error != binary::ReadError::none) continue;
    bound_.emplace(name, add(path, program_rpath_, "LD_PRELOAD"));
  }
}

void Process::start(const std::string& program) {
  // A program's $ORIGIN is its folder after symbolic links are resolved. A library's is the folder
  // that it was found in.
  program_ = os::real_path(program);
  is_secure_ = os::starts_in_secure_mode(program_);
  if (!is_secure_) library_path_ = loader_.library_path(program_);
  program_rpath_ = objects_[add(program_, {}, "")].rpath;
  add_preloads();
  load_dependencies();
}

void Process::join(const std::string& program, const Strings& loaded) {
  program_ = program.empty() ? "" : os::real_path(program);
  library_path_ = loader_.library_path(program_);
  if (!program_.empty()) program_rpath_ = objects_[add(program_, {}, "")].rpath;
  add_preloads();
  for (const std::string& path : loaded) {
    if (os::is_absolute(path) && os::is_file(path))
      add(path, program_rpath_, std::string(running_process));
  }
  for (Object& object : objects_) object.was_loaded = true;
}

void Process::open(const std::string& path) {
  // What dlopen loads inherits the program's RPATH, but not that of the library that calls it.
  add(path, program_rpath_, "its path");
  load_dependencies();
}

void Process::import_module(const std::string& path) {
  is_importing_ = true;
  open(path);
  is_importing_ = false;
}

Strings Process::files() const {
  Strings paths;
  for (const Object& object : objects_) {
    if (!object.was_loaded) paths.push_back(object.file->linkage.path);
  }
  return paths;
}

std::string load_problem(Loader& loader, Process process, const std::string& library) {
  // If the simulation cannot even find the C library, as on NixOS, the real loader has folders that
  // we do not know. A dependency that seems to be missing then proves nothing.
  const bool knows_the_system = !loader.find("libc.so.6").path.empty();
  const std::size_t known = process.links().size();
  process.open(library);
  for (std::size_t index = known; index < process.links().size(); ++index) {
    const Link& link = process.links()[index];
    if (link.user != library || link.is_delayed || (link.path.empty() && !knows_the_system) ||
        catalog::parse_library_name(link.soname).entry != nullptr) {
      continue;
    }
    if (std::string problem = link_problem(loader, link); !problem.empty()) return problem;
  }
  return "";
}

std::string link_problem(Loader& loader, const Link& link) {
  if (link.path.empty())
    return cat("needs ", link.soname, ", which the dynamic loader does not find");
  if (const std::string& problem = loader.read(link.path).problem; !problem.empty()) {
    return cat("needs ", link.path, ", which ", problem);
  }
  Strings versions;
  for (const binary::Import& version : binary::Image(link.user).needed_versions()) {
    if (version.library == link.soname) versions.push_back(version.name);
  }
  const std::string version = missing_version(link.path, versions);
  return version.empty() ? "" : cat("needs ", version, ", which ", link.path, " does not have");
}

}  // namespace softcu::subject
