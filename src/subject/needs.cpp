#include "subject/needs.hpp"

#include <set>

#include "binary/image.hpp"
#include "discover/wheels.hpp"
#include "os/path.hpp"
#include "subject/bridges.hpp"
#include "subject/builds.hpp"
#include "subject/interpreter.hpp"
#include "subject/packages.hpp"
#include "subject/process.hpp"
#include "subject/uses.hpp"

namespace softcu::subject {
namespace {

using base::cat;
using base::Strings;

Stamp stamp_of(const std::string& path) {
  const os::FileStatus status = os::status(path);
  return {path, status.size, status.modified};
}

Strings python_path(const discover::Machine& machine) {
  discover::Folders folders;
  Strings found;
  for (const std::string& folder : discover::site_packages_of(folders, machine)) {
    if (os::is_absolute(folder) && os::is_folder(folder)) base::add_once(found, folder);
  }
  return found;
}

/// Tells a damaged library from a file that was never meant to be loaded here, since packages also
/// hold linker scripts and other systems' binaries under library names. A file that is empty or
/// starts with a zero counts as damaged: an interrupted download leaves such files.
bool is_meant_to_load(const LoaderFile& file) {
  if (file.error == binary::ReadError::wrong_processor || !os::is_file(file.linkage.path))
    return false;
  const std::string start = os::read_start(file.linkage.path, 2);
  return start.empty() || start[0] == '\0' || start == (os::is_windows ? "MZ" : "\177E");
}

/// An import without a symbol version is attributed to a CUDA library by its name alone. That guess
/// is wrong if another library that the binary links defines the symbol, so such imports are
/// dropped.
void drop_symbols_defined_elsewhere(Needs& needs) {
  for (Binary& user : needs.binaries) {
    for (Use& use : user.uses) {
      if (os::is_windows || use.how != Use::How::linked || !use.versions.empty()) continue;
      for (const Binary& other : needs.binaries) {
        if (use.symbols.empty() || !base::contains(user.linkage.needed, other.linkage.soname))
          continue;
        binary::Image image(other.linkage.path);
        const auto is_defined = [&](const std::string& symbol) { return image.exports(symbol); };
        use.symbols.erase(std::remove_if(use.symbols.begin(), use.symbols.end(), is_defined),
                          use.symbols.end());
      }
    }
  }
}

bool link_the_same_runtime(const Binary& first, const Binary& second) {
  return std::any_of(first.uses.begin(), first.uses.end(), [&](const Use& use) {
    return use.how == Use::How::linked && entry_of(use.soname) == catalog::named("cudart") &&
           base::contains(second.linkage.needed, use.soname);
  });
}

/// Two binaries that link the same CUDA runtime get the same bridge, and so agree on the layout of
/// its structs. An import of one from the other is then no reason to refuse a bridge.
void drop_imports_from_the_same_major(Needs& needs) {
  for (Binary& user : needs.binaries) {
    for (const Binary& other : needs.binaries) {
      Strings& imports = user.foreign_imports;
      if (!link_the_same_runtime(user, other) || !foreign_struct_in(imports)) continue;
      binary::Image image(other.linkage.path);
      const auto is_defined = [&](const std::string& symbol) { return image.exports(symbol); };
      imports.erase(std::remove_if(imports.begin(), imports.end(), is_defined), imports.end());
    }
  }
}

/// A package that requires NVIDIA's wheels but names no library other than the driver must build
/// the names as it runs, as JAX does. Its largest CUDA binary is assumed to open those libraries.
void add_required_libraries(const Package& package, Needs& needs) {
  Binary* largest = nullptr;
  for (Binary& binary : needs.binaries) {
    for (const Use& use : binary.uses) {
      if (!entry_of(use.soname)->is(catalog::Entry::in_driver)) return;
      if (largest == nullptr || binary.size > largest->size) largest = &binary;
    }
  }
  if (largest == nullptr || needs.searches_itself) return;
  const Strings sonames = required_sonames(package.requirements);
  if (!sonames.empty()) largest->uses = read_binary(largest->linkage, sonames).uses;
}

/// The needs of an imaginary program that opens this library. A user names a soname when the real
/// program's files do not show that it opens it.
Needs needs_of_opening(const std::string& soname) {
  Needs needs;
  needs.name = soname;
  needs.kind = Needs::Kind::library;
  needs.roots = {"the program"};
  needs.binaries.emplace_back().linkage.path = needs.roots[0];
  needs.binaries[0].uses = {{soname, Use::How::opened, {}, {}}};
  return needs;
}

/// Reads each file once, however many packages lead to it.
class NeedsReader {
 public:
  explicit NeedsReader(const discover::Machine& machine) : machine_(machine), loader_(machine) {}

  Result<Needs> read_file(const std::string& name, const std::string& path) {
    const std::string binary = binary_behind(machine_, path);
    const std::string real = os::real_path(binary);
    const LoaderFile& file = loader_.read(real.empty() ? path : real);
    if (file.error != binary::ReadError::none) {
      const bool lacks_interpreter = real.empty() && binary != path;
      return Error{cat(path, " ",
                       lacks_interpreter ? "names an interpreter that is not there" : file.problem),
                   "name a program, a shared library or a Python package"};
    }
    Needs needs;
    needs.name = name;
    needs.kind = file.is_shared_library ? Needs::Kind::library : Needs::Kind::program;
    // A library's $ORIGIN is the folder that it is opened from, even if it is a link there.
    needs.roots = {file.is_shared_library
                       ? os::child(os::real_path(os::parent(binary)), os::file_name(binary))
                       : real};
    needs.searches_itself = !binary::Image(needs.roots[0]).notes("softcu").empty();
    add_binaries(files_below(needs.roots[0]), needs);
    return finished(std::move(needs), {});
  }

  Result<Needs> read_package(const Package& package) {
    Needs needs;
    needs.name = package.name;
    needs.kind = Needs::Kind::package;
    needs.modules = package.modules;
    needs.searches_itself = package.searches_itself;
    for (const std::string& path : package.files) {
      const LoaderFile& file = loader_.read(path);
      if (file.error == binary::ReadError::none || !is_meant_to_load(file)) continue;
      return Error{cat(path, " ", file.problem), cat("reinstall ", package.name)};
    }
    for (const std::string& root : outermost(package.files)) {
      const Strings files = files_below(root);
      const auto uses_cuda = [&](const std::string& path) { return !binary_at(path).uses.empty(); };
      if (std::none_of(files.begin(), files.end(), uses_cuda)) continue;
      needs.roots.push_back(root);
      add_binaries(files, needs);
    }
    mark_alternative_builds(needs.binaries);
    add_required_libraries(package, needs);
    Strings watched = package.landmarks;
    watched.insert(watched.end(), package.files.begin(), package.files.end());
    return finished(std::move(needs), watched);
  }

 private:
  const Binary& binary_at(const std::string& path) {
    auto known = binaries_.find(path);
    if (known == binaries_.end())
      known = binaries_.emplace(path, read_binary(loader_.read(path).linkage)).first;
    return known->second;
  }

  /// Orders a package's files as they would be loaded. Those that no other file links come first,
  /// because Python loads them itself, and the rest inherit their RPATHs.
  Strings outermost(const Strings& files) {
    Strings roots;
    Strings inner;
    std::set<std::string> needed;
    for (const std::string& path : files) {
      const Strings& names = loader_.read(path).linkage.needed;
      needed.insert(names.begin(), names.end());
    }
    for (const std::string& path : files) {
      const LoaderFile& file = loader_.read(path);
      if (file.error != binary::ReadError::none || entry_of(os::file_name(path)) != nullptr)
        continue;
      (needed.count(file.linkage.soname) != 0 ? inner : roots).push_back(path);
    }
    // The linked files follow, since Python code may open one by a path that no search would find.
    roots.insert(roots.end(), inner.begin(), inner.end());
    return roots;
  }

  /// The root and the libraries that it loads, directly or not. Libraries in the catalog are left
  /// out, since which copy of them is loaded depends on the machine.
  Strings files_below(const std::string& root) {
    Process process(loader_);
    if (loader_.read(root).is_shared_library) {
      process.join(machine_.executable, {});
      process.open(root);
    } else {
      process.start(root);
    }
    Strings files = {root};
    std::set<std::string> reached = {root};
    for (const Link& link : process.links()) {
      if (link.path.empty() || reached.count(link.user) == 0 || entry_of(link.soname) != nullptr)
        continue;
      if (loader_.read(link.path).error == binary::ReadError::none &&
          reached.insert(link.path).second) {
        files.push_back(link.path);
      }
    }
    return files;
  }

  void add_binaries(const Strings& files, Needs& needs) {
    for (const std::string& path : files) {
      const auto is_it = [&](const Binary& known) { return known.linkage.path == path; };
      if (std::any_of(needs.binaries.begin(), needs.binaries.end(), is_it)) continue;
      // System libraries are left out, or an update of the C library would outdate all stored
      // needs.
      const bool is_systems = loader_.is_default_folder(os::real_path(os::parent(path)));
      if (path == files[0] || !is_systems || !binary_at(path).uses.empty()) {
        needs.binaries.push_back(binary_at(path));
      }
    }
  }

  static Needs finished(Needs needs, Strings watched) {
    drop_symbols_defined_elsewhere(needs);
    drop_imports_from_the_same_major(needs);
    for (const Binary& binary : needs.binaries) base::add_once(watched, binary.linkage.path);
    for (const std::string& path : watched) needs.stamps.push_back(stamp_of(path));
    return needs;
  }

  const discover::Machine& machine_;
  Loader loader_;
  std::map<std::string, Binary> binaries_;
};

std::optional<Package> first_package(const discover::Machine& machine, const std::string& name) {
  if (name.empty() || name[0] == '.' || os::has_folder(name)) return std::nullopt;
  for (const std::string& folder : python_path(machine)) {
    if (std::optional<Package> package = find_package(folder, name)) return package;
  }
  return std::nullopt;
}

Error unknown_subject(const discover::Machine& machine, std::string_view kinds,
                      const std::string& name) {
  const Strings searched = python_path(machine);
  return {cat("no ", kinds, " is named \"", name, "\"",
              searched.empty() ? ""
                               : cat("; packages were looked for in ", base::join(searched, ", "))),
          "for a package, activate its environment or run python -m softcu there"};
}

}  // namespace

Strings Needs::records() const {
  Strings found;
  for (const Stamp& stamp : stamps) {
    if (base::ends_with(stamp.path, ".dist-info/RECORD")) found.push_back(stamp.path);
  }
  return found;
}

bool Needs::uses_cuda() const {
  return std::any_of(binaries.begin(), binaries.end(),
                     [](const Binary& binary) { return !binary.uses.empty(); });
}

Result<Needs> read_file(const discover::Machine& machine, const std::string& path) {
  return NeedsReader(machine).read_file(path, path);
}

Result<Needs> read_package(const discover::Machine& machine, const std::string& name) {
  const std::optional<Package> package = first_package(machine, name);
  if (!package) return unknown_subject(machine, "Python package", name);
  return NeedsReader(machine).read_package(*package);
}

Result<Needs> read_subject(const discover::Machine& machine, const std::string& name) {
  if (os::has_folder(name) || os::is_file(name)) return read_file(machine, name);
  if (entry_of(name) != nullptr) return needs_of_opening(name);
  if (const auto package = first_package(machine, name))
    return NeedsReader(machine).read_package(*package);
  const std::string program = find_program(machine, name);
  if (program.empty()) return unknown_subject(machine, "file, program or Python package", name);
  return NeedsReader(machine).read_file(name, program);
}

EnvironmentNeeds read_environment(const discover::Machine& machine) {
  EnvironmentNeeds found;
  NeedsReader reader(machine);
  Strings names;
  for (const std::string& folder : python_path(machine)) {
    for (const Package& package : all_packages(folder)) {
      // Python imports the first package of a name.
      if (package.name == "softcu" || base::contains(names, package.name)) continue;
      names.push_back(package.name);
      const Result<Needs> needs = reader.read_package(package);
      if (!needs) {
        found.errors.push_back(needs.error());
      } else if (needs->uses_cuda()) {
        found.packages.push_back(*needs);
        found.packages.back().is_incidental = true;
      }
    }
  }
  return found;
}

bool is_current(const Needs& needs) {
  return std::all_of(needs.stamps.begin(), needs.stamps.end(), [](const Stamp& stamp) {
    const Stamp now = stamp_of(stamp.path);
    return now.size == stamp.size && now.modified == stamp.modified;
  });
}

}  // namespace softcu::subject
