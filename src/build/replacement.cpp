#include "build/replacement.hpp"

#include <set>

#include "binary/archive.hpp"
#include "binary/elf.hpp"
#include "bind/tables.hpp"
#include "build/stand_in_object.hpp"
#include "catalog/majors.hpp"
#include "catalog/stand_ins.hpp"
#include "launch/cache.hpp"

namespace softcu::build {
namespace {

using base::cat;
using base::Strings;

bool is_runtime(const LinkedLibrary& library) { return library.entry == catalog::named("cudart"); }

/// Whether a stand-in may be made for an exported function. Names with a leading underscore, other
/// than CUDA's, are C++ functions or parts of a C++ runtime that the library exports by accident. A
/// stand-in for one of those could capture calls that were meant for the system's libraries.
bool is_c_function(std::string_view name) {
  return !base::starts_with(name, "_") || base::starts_with(name, "__cu") ||
         base::starts_with(name, "__nv");
}

/// Tells the static runtime's public functions, such as cudaMalloc, from its internal ones, which
/// have names such as __cudart123 and libcudart_static_4f2a.
bool is_runtime_function(std::string_view name) {
  const std::string_view rest = base::after(name.substr(0, 7), "cuda");
  return !rest.empty() && rest[0] >= 'A' && rest[0] <= 'Z';
}

/// Lists the library's functions that can have stand-ins. Returns false if the library exports
/// anything else that a program could use, such as a variable or a C++ function.
bool add_functions(const LinkedLibrary& library, Strings& functions) {
  const std::string& path = library.input->path;
  std::set<std::string> names;
  bool is_complete = true;
  if (library.is_static_runtime) {
    for (std::string& name : binary::archive_symbols(path)) {
      if (is_runtime_function(name)) names.insert(std::move(name));
    }
  } else {
    binary::Elf file(path);
    for (std::string& name : file.exported_functions()) {
      is_complete &= is_c_function(name) || name == "_init" || name == "_fini";
      if (is_c_function(name)) names.insert(std::move(name));
    }
    is_complete &= !names.empty() && file.exported_variables().empty();
  }
  functions.assign(names.begin(), names.end());
  return is_complete;
}

std::optional<int> absent_status_of(const LinkedLibrary& library) {
  if (library.entry != nullptr) {
    for (const std::string_view name : {library.entry->name, catalog::family_of(*library.entry)}) {
      if (const bind::Summary* summary = bind::summary_of(name))
        return static_cast<int>(summary->absent);
    }
  }
  for (const auto& [stem, status] : catalog::failure_statuses) {
    if (stem == library.stem()) return status;
  }
  return std::nullopt;
}

/// Finds softcu's archive of entry points that has the library's ABI, and records its table in
/// `stand_ins`. Returns the archive's path, or "" if there is none.
std::string choose_entry_points(const LinkedLibrary& library, const std::string& own_folder,
                                StandIns& stand_ins) {
  const bind::Summary* summary =
      library.entry != nullptr ? bind::summary_of(library.entry->name) : nullptr;
  if (summary == nullptr) return "";
  base::Range majors;
  std::string infix;
  if (!summary->table.comes_with_driver()) {
    const int own = library.is_static_runtime ? release_beside(library.input->path)[0] : 0;
    const int number = catalog::parse_library_name(library.soname).number[0];
    majors = library.is_static_runtime ? base::Range{own, own}
                                       : bind::majors_with(summary->sonames, number);
    // If several CUDA majors share this soname, the major of the rest of the link decides. That may
    // be a major with no table, which gets no entry points: CUDA 11 shares cuSOLVER's soname.
    const int major = library.is_static_runtime || stand_ins.cuda_major == 0 ||
                              library.entry->is(catalog::Entry::major_versioned)
                          ? majors.last
                          : stand_ins.cuda_major;
    if (major == 0 || !majors.contains(major)) return "";
    infix = base::decimal(major);
  }
  std::string archive = cat(own_folder, "/libsoftcu_link", infix, "_", summary->api, ".a");
  if (!os::is_file(archive)) return "";
  stand_ins.api = summary->api;
  stand_ins.majors = majors;
  return archive;
}

void leave_tabled_to_entry_points(const std::string& entry_points, StandIns& stand_ins) {
  const Strings listed = binary::archive_symbols(entry_points);
  const std::set<std::string> defined(listed.begin(), listed.end());
  Strings untabled;
  for (std::string& name : stand_ins.functions)
    (defined.count(name) != 0 ? stand_ins.tabled : untabled).push_back(std::move(name));
  stand_ins.functions = std::move(untabled);
}

}  // namespace

Result<Replacement> replacement_for(const LinkedLibrary& library, int major,
                                    const std::string& own_folder) {
  if (base::contains(catalog::interposers, library.stem()))
    return Error{"it works by being loaded before the library whose calls it takes", ""};
  StandIns stand_ins;
  stand_ins.soname = library.soname;
  const bool is_complete = add_functions(library, stand_ins.functions);
  stand_ins.absent = absent_status_of(library);
  stand_ins.cuda_major = major;
  stand_ins.is_built_in = library.is_static_runtime;

  const std::string entry_points = choose_entry_points(library, own_folder, stand_ins);
  if (!entry_points.empty()) leave_tabled_to_entry_points(entry_points, stand_ins);
  if (is_runtime(library)) {
    // Kernels are registered before main. Only entry points can postpone that; stand-ins cannot.
    if (entry_points.empty())
      return Error{library.is_static_runtime && release_beside(library.input->path).empty()
                       ? "no headers beside it tell its CUDA major"
                       : "softcu has no table for its CUDA major",
                   ""};
    // The object must not define the runtime's tabled functions. The runtime's entry points are
    // weak symbols too, so they would not override the object's placeholders.
    stand_ins.tabled.clear();
  }

  const Result<std::string> archive =
      launch::cached_file("/softcu/stand-ins/", "libsoftcu_stand_ins.a", archive_of(stand_ins));
  if (!archive) return Error{cat("softcu ", archive.error().cause), archive.error().fix};
  Replacement replacement{{*archive}, anchor_of(stand_ins), {}, !stand_ins.absent, is_complete};
  if (!entry_points.empty()) replacement.archives.push_back(entry_points);
  if (library.is_static_runtime) {
    replacement.options.push_back(cat("@", own_folder, "/softcu/wrap-runtime.flags"));
    for (const std::string& name : stand_ins.functions)
      replacement.options.push_back(cat("--wrap=", name));
  }
  return replacement;
}

}  // namespace softcu::build
