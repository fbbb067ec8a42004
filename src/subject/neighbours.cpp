#include "subject/neighbours.hpp"

#include "os/path.hpp"
#include "subject/uses.hpp"

namespace softcu::subject {
namespace {

using base::cat;
using catalog::Entry;

/// The shared objects whose names begin with `start`, in a library's folder and, if the library is
/// a symbolic link, in the folder of its target.
std::vector<Neighbour> beside(const std::string& library, std::string_view start) {
  std::vector<Neighbour> found;
  if constexpr (os::is_windows) return found;
  base::Strings folders = {os::parent(library)};
  const std::string real_folder = os::parent(os::real_path(library));
  if (real_folder != os::real_path(folders[0])) folders.push_back(real_folder);
  for (const std::string& folder : folders) {
    for (const std::string& name : os::list_folder(folder)) {
      if (base::starts_with(name, start) && base::has_text(name, ".so")) {
        found.push_back({name, os::child(folder, name)});
      }
    }
  }
  base::sort_stably(found, [](const Neighbour& first, const Neighbour& second) {
    return first.name < second.name;
  });
  return found;
}

/// Whether a file belongs to this driver. All of a driver's file names end in its version.
bool is_of_driver(const Neighbour& file, const discover::Candidate& driver) {
  if (driver.version.empty())
    return base::starts_with(file.name, "libnv") && entry_of(file.name) == nullptr;
  return base::ends_with(os::real_path(file.path), ".so." + driver.version.text());
}

}  // namespace

std::vector<Neighbour> opened_neighbours(Loader& loader, const Entry& entry,
                                         const std::string& library) {
  std::vector<Neighbour> found;
  // The driver, and toolkit libraries without companions, have no such files. Returning early
  // avoids listing a large folder.
  if (entry.is(Entry::in_driver) || (entry.is(Entry::in_toolkit) && entry.companions.empty()))
    return found;
  const std::vector<const Entry*> companions = catalog::all_named(entry.companions);
  const int number = catalog::parse_library_name(loader.read(library).linkage.soname).number[0];
  for (Neighbour& file : beside(library, cat("lib", entry.file))) {
    const LoaderFile& read = loader.read(file.path);
    const std::string& soname = read.linkage.soname;
    const bool is_companion =
        base::contains(companions, entry_of(file.name)) && soname == file.name;
    const bool is_resource = base::starts_with(file.name, cat("lib", entry.file, "_")) &&
                             !soname.empty() && !base::has_text(soname, ".so");
    const bool is_same_major = base::Version(base::after(file.name, ".so."))[0] == number;
    if (read.error == binary::ReadError::none && is_same_major && (is_companion || is_resource)) {
      found.push_back(std::move(file));
    }
  }
  return found;
}

std::vector<Neighbour> optional_neighbours(const discover::Candidate& library) {
  const Entry& entry = *library.entry;
  std::vector<Neighbour> found;
  if (entry.name == "cuda") {
    for (Neighbour& file : beside(library.path, "libnv")) {
      if (is_of_driver(file, library)) found.push_back(std::move(file));
    }
    return found;
  }
  if (entry.is(Entry::optional_part) && !os::is_windows) {
    // cuDNN also opens its parts by longer names, such as libcudnn_ops.so.9.1.0. A wheel has only
    // the soname, so without links of these names the loader could find another installation's
    // part.
    for (const int parts : {3, 2}) {
      if (library.version.size() < parts) continue;
      found.push_back(
          {cat("lib", entry.file, ".so.", library.version.first(parts).text()), library.path});
    }
    return found;
  }
  // In a wheel, every other file in the folder belongs with the library. libOpenCL is left out,
  // because it would hide the system's.
  for (Neighbour& file :
       beside(library.path, library.wheel.empty() ? cat("lib", entry.file, "_") : "")) {
    if (entry_of(file.name) == nullptr && !base::starts_with(file.name, "libOpenCL"))
      found.push_back(std::move(file));
  }
  return found;
}

std::vector<Neighbour> origin_neighbours(Loader& loader, Process process,
                                         const std::string& library) {
  std::vector<Neighbour> found;
  if (os::is_windows || !base::has_text(loader.read(library).linkage.search_path, "ORIGIN"))
    return found;
  const std::size_t known = process.links().size();
  Process without_it = process;
  process.open(library);
  base::Strings moved = {library};
  for (std::size_t index = known; index < process.links().size(); ++index) {
    const Link& link = process.links()[index];
    if (link.path.empty() || !base::contains(moved, link.user) || entry_of(link.soname) != nullptr)
      continue;
    // If the loader finds a usable copy without $ORIGIN, add no link. A link would replace that
    // copy for every program that uses the folder.
    Link fallback = without_it.find("", link.soname);
    fallback.user = link.user;
    if (fallback.path == link.path || link_problem(loader, fallback).empty()) continue;
    if (!base::contains(moved, link.path)) found.push_back({link.soname, link.path});
    moved.push_back(link.path);
  }
  return found;
}

}  // namespace softcu::subject
