#include "discover/candidate_index.hpp"

#include <limits>

#include "catalog/file_names.hpp"
#include "discover/arm.hpp"
#include "discover/inspect.hpp"
#include "discover/record.hpp"
#include "discover/system.hpp"
#include "os/path.hpp"

namespace softcu::discover {
namespace {

using base::Strings;
using catalog::Entry;
using catalog::Kind;

/// The limit for one component. A cluster with every release installed has a few dozen copies.
constexpr std::size_t most_candidates = 256;

bool lists(const Wheel& wheel, const Entry& entry) {
  const std::string ending = "/" + catalog::file_of(entry);
  for (const RecordedFile& file : read_record(wheel.record)) {
    if (entry.kind == Kind::library
            ? catalog::parse_library_name(os::file_name(file.path)).entry == &entry
            : base::ends_with(file.path, ending)) {
      return true;
    }
  }
  return false;
}

}  // namespace

CandidateIndex::CandidateIndex(Machine machine)
    : machine_(std::move(machine)), folders_(machine_.kept_listings) {
  for (const std::string& path : machine_.loaded) {
    if (catalog::parse_library_name(os::file_name(path)).entry != nullptr) {
      loaded_files_.emplace_back(path, os::status(path).id);
    }
  }
}

SearchOrder& CandidateIndex::order() {
  if (!order_) order_ = search_order(folders_, machine_, Sought::anything);
  return *order_;
}

SearchOrder& CandidateIndex::order_for(const Entry& entry) {
  if (entry.kind == Kind::program && !std::exchange(has_program_folders_, true))
    add_program_folders(order(), folders_, machine_);
  if (!entry.is(Entry::in_driver)) return order();
  if (!order_for_driver_) order_for_driver_ = search_order(folders_, machine_, Sought::driver);
  return *order_for_driver_;
}

/// WSL's driver is not always under /usr/lib/wsl: Docker mounts it into the system's library
/// folder. There it is recognised by /dev/dxg, and by a real file name such as libcuda.so.1.1,
/// which lacks the driver version that a Linux driver's has.
bool CandidateIndex::is_wsls_driver(const Candidate& candidate, const std::string& real_file) {
  if (os::is_windows || !candidate.entry->is(Entry::in_driver)) return false;
  if (is_wsl_folder(candidate.path)) return true;
  return catalog::parse_library_name(os::file_name(real_file)).number[0] == 1 &&
         os::file_name(candidate.real_folder) != "stubs" &&
         folders_.status(machine_.root + "/dev/dxg").kind != os::FileStatus::Kind::missing;
}

Installation& CandidateIndex::installation_at(const std::string& root) {
  for (Installation& installation : installations_) {
    if (installation.root() == root) return installation;
  }
  return installations_.emplace_back(folders_, root);
}

Installation& CandidateIndex::installation_of(SearchDir& dir) {
  if (dir.given_root.empty()) {
    dir.given_root = installation_root(folders_, dir.folder);
    dir.root = installation_at(dir.given_root).real_root();
  }
  return installation_at(dir.given_root);
}

SearchDir& CandidateIndex::extra_dir(const std::string& folder, Tier tier, std::string via) {
  SearchDir& dir = extra_dirs_.emplace_back();
  dir.folder = folder;
  dir.tier = tier;
  dir.via = std::move(via);
  dir.rank = tier == Tier::override_variable ? 0 : std::numeric_limits<int>::max();
  return dir;
}

Strings CandidateIndex::folders_of(SearchDir& dir, Kind kind) {
  if (dir.scope == SearchDir::Scope::programs) {
    return kind == Kind::program ? Strings{dir.folder} : Strings();
  }
  Strings folders = {dir.folder};
  Installation& installation =
      dir.scope == SearchDir::Scope::folder ? installation_at(dir.folder) : installation_of(dir);
  for (const std::string& folder : installation.folders_for(kind)) base::add_once(folders, folder);
  return folders;
}

void CandidateIndex::add(SearchDir& dir, const Entry& entry, const std::string& path,
                         Candidates& found) {
  if (found.size() >= most_candidates) return;
  const std::string file = entry.kind == Kind::headers ? os::child(path, entry.file) : path;
  const os::FileStatus status = os::status(file);
  const bool exists = status.kind != os::FileStatus::Kind::missing;
  if (!exists && entry.kind != Kind::library) return;
  // Skip a folder that has the program's name, as a toolkit's compute-sanitizer folder does.
  if (entry.kind == Kind::program && status.kind == os::FileStatus::Kind::folder) return;
  for (const Candidate* known : found) {
    if (known->path == path) return;
    // Links to one file count as one candidate, unless one is mislabelled, like libcublas.so.12 ->
    // libcublas.so.13. That link is rejected, and must not hide the file under its correct name.
    const bool has_other_number =
        entry.kind == Kind::library &&
        (known->rejection.code == Rejection::mislabelled || is_mislabelled(path, known->soname));
    if (exists && known->id == status.id && !has_other_number) return;
  }
  Candidate& candidate = store_.emplace_back();
  candidate.entry = &entry;
  candidate.dir = &dir;
  candidate.path = path;
  candidate.id = status.id;
  const std::string real_file = exists ? os::real_path(file) : "";
  candidate.real_folder = os::parent(exists ? real_file : file);
  candidate.is_wsls = is_wsls_driver(candidate, real_file);
  inspect(candidate);
  for (const auto& [loaded_path, id] : loaded_files_) {
    candidate.loaded |= loaded_path == path || (exists && id == status.id);
  }
  // A loaded library stays usable even if its file has since been damaged or deleted.
  const Rejection::Code code = candidate.rejection.code;
  if (candidate.loaded && code != Rejection::stub && code != Rejection::bridge)
    candidate.rejection = {};
  for (const auto& [broken_path, reason] : machine_.broken) {
    if (broken_path == path) candidate.rejection = {Rejection::unloadable, reason};
  }
  // A link such as /usr/bin/ptxas takes its version from the toolkit that it leads to.
  Installation* installation = &installation_of(dir);
  if (entry.kind == Kind::program && !os::is_within(candidate.real_folder, dir.root) &&
      !installation->wheel_of(entry, path, {})) {
    installation = &installation_at(installation_root(folders_, candidate.real_folder));
  }
  identify(candidate, real_file, *installation);
  if constexpr (os::is_arm) candidate.warning = platform_warning(candidate, arm_platform());
  found.push_back(&candidate);
}

void CandidateIndex::add_libraries(SearchDir& dir, const Entry& entry, const std::string& folder,
                                   Candidates& found) {
  // Toolkits have several links to each folder, so skip a folder that was searched already.
  const std::vector<LibraryFile>& files = folders_.libraries(folder);
  if (base::contains(searched_, &files)) return;
  searched_.push_back(&files);
  for (const LibraryFile& file : files) {
    if (file.parsed.entry == &entry) add(dir, entry, os::child(folder, file.name), found);
  }
}

void CandidateIndex::collect(SearchDir& dir, const Entry& entry, Candidates& found) {
  Strings folders = folders_of(dir, entry.kind);
  // PyTorch for ROCm bundles HIP and always loads its own copy. Put that copy first, or the process
  // would end up with two.
  if (catalog::stack_of(entry).is_self_contained && dir.tier == Tier::wheels)
    folders.insert(folders.begin(), base::cat(dir.folder, "/", torch_folder, "/lib"));
  for (const std::string& folder : folders) {
    if (entry.kind == Kind::library) {
      add_libraries(dir, entry, folder, found);
    } else {
      add(dir, entry,
          entry.kind == Kind::headers ? folder : os::child(folder, catalog::file_of(entry)), found);
    }
  }
}

void CandidateIndex::collect_override(const Entry& entry, const std::string& path,
                                      Candidates& found) {
  const os::FileStatus::Kind kind = os::status(path).kind;
  if (!os::is_absolute(path) || kind == os::FileStatus::Kind::missing) return;
  const bool is_folder = kind == os::FileStatus::Kind::folder;
  SearchDir& dir = extra_dir(is_folder ? path : os::parent(path), Tier::override_variable,
                             catalog::override_variable(entry));
  if (is_folder || entry.kind == Kind::headers) {
    dir.scope = SearchDir::Scope::folder;
    collect(dir, entry, found);
  } else {
    add(dir, entry, path, found);
  }
}

/// On Windows the driver is sought only in System32. A file of that name anywhere else is a stray
/// copy, or has been planted by an attacker.
void CandidateIndex::collect_from_system32(const Entry& entry, Candidates& found) {
  SearchDir& dir = extra_dir(machine_.system_folder, Tier::system, "system");
  dir.on_loader_path = true;
  add_libraries(dir, entry, dir.folder, found);
}

const Candidates& CandidateIndex::candidates(const Entry& entry) {
  for (const auto& [known, found] : by_entry_) {
    if (known == &entry) return found;
  }
  Candidates found;
  searched_.clear();
  const std::string path = override_of(entry);
  if (!path.empty()) {
    collect_override(entry, path, found);
  } else if (os::is_windows && entry.is(Entry::in_driver)) {
    collect_from_system32(entry, found);
  } else {
    for (SearchDir& dir : order_for(entry).dirs) collect(dir, entry, found);
  }
  // Add loaded copies that the search did not reach. An override normally hides them, but not for
  // the driver or HIP, of which a process must never get a second copy.
  if (path.empty() || entry.is(Entry::the_driver) || catalog::stack_of(entry).is_self_contained) {
    for (const auto& [loaded_path, id] : loaded_files_) {
      if (catalog::parse_library_name(os::file_name(loaded_path)).entry != &entry) continue;
      add(extra_dir(os::parent(loaded_path), Tier::last_resort, "already loaded"), entry,
          loaded_path, found);
    }
  }
  return by_entry_.emplace_back(&entry, std::move(found)).second;
}

Candidates CandidateIndex::providers(const Candidate& user, const Entry& entry) {
  Candidates found = candidates(entry);
  if (!override_of(entry).empty() || (os::is_windows && entry.is(Entry::in_driver))) return found;
  Strings folders = user.search_path;
  folders.push_back(os::parent(user.path));
  folders.push_back(user.real_folder);
  for (const std::string& folder : folders) {
    if (!os::is_absolute(folder)) continue;
    for (const LibraryFile& file : folders_.libraries(folder)) {
      if (file.parsed.entry != &entry) continue;
      const std::string path = os::child(folder, file.name);
      const os::FileId id = os::status(path).id;
      // Reuse the candidate if another library has led to this file already. Two candidates for one
      // file would seem to clash with each other.
      const auto known = std::find_if(store_.begin(), store_.end(), [&](const Candidate& other) {
        return other.entry == &entry && (other.path == path || other.id == id);
      });
      if (known != store_.end()) {
        base::add_once<const Candidate*>(found, &*known);
        continue;
      }
      const std::string real = os::real_path(folder);
      add(extra_dir(real, Tier::last_resort, base::cat("the search path of ", user.entry->name)),
          entry, os::child(real, file.name), found);
    }
  }
  return found;
}

const std::string& CandidateIndex::missing_import(const Candidate& user,
                                                  const Candidate& provider) {
  for (const ImportCheck& check : import_checks_) {
    if (check.user == &user && check.provider == &provider) return check.missing;
  }
  import_checks_.push_back({&user, &provider, find_missing_import(user, provider)});
  return import_checks_.back().missing;
}

bool CandidateIndex::exports(const Candidate& library, std::string_view symbol) {
  return binary::Image(library.path).exports(symbol);
}

const Candidates& CandidateIndex::loaded() {
  if (loaded_) return *loaded_;
  Candidates found;
  for (const auto& [path, id] : loaded_files_) {
    const Entry& entry = *catalog::parse_library_name(os::file_name(path)).entry;
    for (const Candidate* candidate : candidates(entry)) {
      if (candidate->loaded) base::add_once(found, candidate);
    }
  }
  return loaded_.emplace(std::move(found));
}

void CandidateIndex::add_installed_majors(SearchDir& dir) {
  for (const std::string& folder : folders_of(dir, Kind::library)) {
    for (const LibraryFile& file : folders_.libraries(folder)) {
      const Entry& entry = *file.parsed.entry;
      if (entry.is(Entry::in_driver) || &catalog::stack_of(entry) != &catalog::cuda) continue;
      Installation& installation = installation_of(dir);
      const base::Version version = catalog::version_in(file.parsed);
      // Where the file's name gives the major, this avoids reading the installation's records.
      int major = entry.is(Entry::major_versioned) ? version[0] : 0;
      if (major == 0)
        major = installation.major_of(
            entry, version, installation.wheel_of(entry, os::child(folder, file.name), {}), {});
      if (major == 0) continue;
      auto installed = std::find_if(installed_majors_->begin(), installed_majors_->end(),
                                    [&](const InstalledMajor& known) {
                                      return known.dir == &dir && known.cuda_major == major;
                                    });
      if (installed == installed_majors_->end()) {
        installed = installed_majors_->insert(installed, {&dir, major, installation.release(), {}});
      }
      base::add_once(installed->libraries, &entry);
    }
  }
}

const std::vector<InstalledMajor>& CandidateIndex::installed_majors() {
  if (installed_majors_) return *installed_majors_;
  installed_majors_.emplace();
  for (SearchDir& dir : order().dirs) add_installed_majors(dir);
  return *installed_majors_;
}

const base::Version& CandidateIndex::module_version() {
  if (!module_version_) {
    // A Jetson's kernel module is numbered differently from its driver, so the two must not be
    // compared.
    const bool tells = !os::is_windows && arm_platform() != ArmPlatform::jetson;
    module_version_ = tells ? read_module_version(machine_) : base::Version();
  }
  return *module_version_;
}

Strings CandidateIndex::gpu_models() const {
  return os::is_windows ? Strings() : read_gpu_models(machine_);
}

ArmPlatform CandidateIndex::arm_platform() {
  if constexpr (!os::is_arm || os::is_windows) return ArmPlatform::unknown;
  if (!arm_platform_) arm_platform_ = read_arm_platform(machine_);
  return *arm_platform_;
}

std::string CandidateIndex::override_of(const Entry& entry) const {
  return clean_path(machine_.environment.get(catalog::override_variable(entry)));
}

std::vector<const Entry*> CandidateIndex::overridden() const {
  std::vector<const Entry*> entries;
  if (machine_.environment.starting_with("SOFTCU_").empty()) return entries;
  for (const Entry& entry : catalog::entries()) {
    if (!override_of(entry).empty()) entries.push_back(&entry);
  }
  return entries;
}

std::vector<int> CandidateIndex::gpu_architectures() const {
  std::vector<int> found;
  if (!machine_.environment.get("CUDA_VISIBLE_DEVICES").empty()) return found;
  for (const std::string& address : gpu_addresses(machine_)) {
    if (const int architecture = read_gpu_architecture(machine_, address))
      base::add_once(found, architecture);
  }
  return found;
}

std::string CandidateIndex::listed_wheel(const Entry& entry, int cuda_major) {
  for (const SearchDir& dir : order().dirs) {
    if (dir.tier != Tier::wheels) continue;
    for (const Wheel& wheel : wheels_for(folders_, dir.folder, entry)) {
      const int major =
          wheel.cuda_major != 0 ? wheel.cuda_major : catalog::major_of(entry, wheel.version);
      if ((cuda_major == 0 || major == cuda_major) && lists(wheel, entry)) {
        return base::cat(wheel.name, "==", wheel.version.text());
      }
    }
  }
  return "";
}

}  // namespace softcu::discover
