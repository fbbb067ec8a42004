// Checks that the installed libraries are intact and work together, both as softcu chooses them and
// as the dynamic loader would find them.
#include "base/quoting.hpp"
#include "catalog/file_names.hpp"
#include "discover/inspect.hpp"
#include "discover/parts.hpp"
#include "discover/record.hpp"
#include "discover/wheels.hpp"
#include "doctor/examination.hpp"
#include "load/known_hangs.hpp"
#include "load/search.hpp"
#include "os/path.hpp"
#include "subject/process.hpp"

namespace softcu::doctor {
namespace {

using base::cat;
using catalog::Entry;

using resolve::describe;
using resolve::whereabouts;

void check_files(Examination& exam, const Resolution& resolution) {
  for (const resolve::Considered& each : resolution.considered) {
    const Candidate& file = *each.candidate;
    const auto [text, fix] = message_of(file);
    if (file.rejection.code == Rejection::stub && file.dir->on_loader_path &&
        os::parent(file.path) == file.dir->folder) {
      exam.add_about(file.path, "stub-library", Severity::warning,
                     cat(file.path, " (", file.source, ") ", text, ", and programs may load it"),
                     resolve::removal_advice(file));
    }
    if (!file.rejection.is_damage()) continue;
    const Severity severity = resolution.choice != nullptr ? Severity::warning : Severity::error;
    std::string message = cat(file.path, " (", file.source, ") ", text);
    if (file.entry->is(Entry::the_driver) && resolution.choice == nullptr) {
      exam.add_about_driver("damaged-file", severity, std::move(message), fix);
    } else {
      exam.add_about(file.path, "damaged-file", severity, std::move(message), fix);
    }
  }
}

bool lacks_only_the_driver(const Rejection& rejection) {
  if (!rejection.inner.empty()) return lacks_only_the_driver(rejection.inner[0]);
  return rejection.code == Rejection::dependency_missing &&
         rejection.detail == catalog::driver_file;
}

/// Assumes that the user means to use the best-ranked intact copy of a library, and reports why the
/// resolver passes over that copy, if it does.
void check_first_choice(Examination& exam, const Entry& entry, const Resolution& resolution) {
  for (const Candidate* candidate : resolve::ranked(exam.index(), exam.index().candidates(entry))) {
    const auto each =
        std::find_if(resolution.considered.begin(), resolution.considered.end(),
                     [&](const resolve::Considered& one) { return one.candidate == candidate; });
    if (each == resolution.considered.end() || candidate->rejection) continue;
    const Rejection& rejection = each->rejection;
    if (candidate->warning) continue;              // check_platform reports this.
    if (lacks_only_the_driver(rejection)) return;  // check_driver reports this.
    // Having two CUDA majors installed is not a problem.
    if (rejection.worst() == Rejection::wrong_major) continue;
    if (rejection.worst() == Rejection::driver_too_old &&
        (resolution.cuda_major != candidate->cuda_major || exam.has("driver-too-old")))
      continue;
    const Severity severity = resolution.choice != nullptr ? Severity::warning : Severity::error;
    if (rejection && !rejection.is_damage()) {
      const auto [text, fix] = message_of(*candidate, rejection);
      // A missing companion is tied to this file, so it is reported for a subject that uses the
      // file. A missing dependency is left to the subject's own check, since its search path may
      // supply it.
      const bool is_its_own = rejection.code == Rejection::companion_missing ||
                              rejection.code == Rejection::companion_rejected;
      exam.add_about(is_its_own ? candidate->path : "", finding_id(rejection),
                     exam.subject ? Severity::error : severity,
                     cat(describe(*candidate), " ", text), fix);
    } else if (!rejection && each->warning && candidate != resolution.choice) {
      exam.add_about(candidate->path, "shadowed", severity, resolve::text_of(each->warning),
                     resolve::removal_advice(*candidate));
    }
    return;
  }
}

/// Checks the dependencies that the dynamic loader would give a library. softcu avoids a mismatched
/// copy, but a program that links the library directly would get it.
void check_loaders_choice(Examination& exam, const Candidate& user) {
  subject::Process process(exam.loader());
  process.join("", {});
  base::Strings sonames = user.needed;
  for (const Entry* part : catalog::all_named(user.entry->companions)) {
    const Candidate* own = exam.chosen(part->name);
    if (own != nullptr && part->is(Entry::optional_part)) sonames.push_back(own->soname);
  }
  for (const std::string& soname : sonames) {
    const Entry* entry = catalog::parse_library_name(soname).entry;
    if (entry == nullptr || entry->is(Entry::in_driver)) continue;
    const subject::Link link = process.find(user.path, soname);
    const Candidate* given = exam.candidate_at(*entry, link.path);
    if (given == nullptr || given->rejection) continue;
    const std::string gives = cat("the dynamic loader gives it ", entry->name, " ",
                                  given->version.text(), " from ", whereabouts(*given));
    // The subject's own check covers what is linked, but not the parts that a library opens later.
    // So only a finding on such a part is tied to the library's file.
    const std::string concerned = entry->is(Entry::optional_part) ? user.path : "";
    const bool is_twin = user.version.size() >= 3 && given->version.size() >= 3 &&
                         user.version.agrees_with(given->version);
    const bool is_kin = catalog::family_of(*entry) == catalog::family_of(*user.entry);
    if (is_kin && !is_twin && !resolve::same_origin(user, *given)) {
      exam.add_about(concerned, "shadowed", Severity::warning,
                     cat(describe(user), " needs its own ", entry->name, ", but ", gives),
                     resolve::removal_advice(*given));
    } else if (const std::string& symbol = exam.index().missing_import(user, *given);
               !symbol.empty()) {
      exam.add_about(concerned, "dependency-too-old", Severity::warning,
                     cat(describe(user), " needs ", symbol, ", but ", gives),
                     resolve::removal_advice(*given));
    }
  }
}

/// cuDNN first opens its parts by full version, such as libcudnn_ops.so.9.1.0. A wheel has no files
/// of those names, so the dynamic loader may find another installation's parts instead.
void check_twin_parts(Examination& exam, const Candidate& user) {
  if (os::is_windows || user.version.size() < 3) return;
  for (const Entry* part : catalog::all_named(user.entry->companions)) {
    const std::string name = cat("lib", part->file, ".so.", user.version.first(3).text());
    if (!part->is(Entry::optional_part) || os::is_file(os::child(user.real_folder, name))) continue;
    const subject::Link link = exam.loader().find(name);
    if (link.path.empty()) continue;
    exam.add_about(user.path, "shadowed", Severity::warning,
                   cat(describe(user), " asks for ", name, " first, and gets another copy's from ",
                       os::parent(link.path)),
                   "softcu run -- COMMAND, or remove that copy");
  }
}

void check_built_for(Examination& exam, const Candidate& choice) {
  if (choice.cuda_major != 0) return;  // The resolver has already checked a known CUDA major.
  const int major = discover::built_for_major(choice);
  if (major == 0) return;
  const Candidate* runtime = exam.chosen("cudart");
  if (const Rejection too_new = exam.resolver().driver().too_new(major)) {
    if (exam.subject && exam.has("driver-too-old")) return;
    const auto [text, fix] = message_of(choice, too_new);
    exam.add_about(choice.path, "driver-too-old",
                   exam.subject ? Severity::error : Severity::warning,
                   cat(describe(choice), " ", text), fix);
  } else if (runtime != nullptr && runtime->cuda_major != major) {
    exam.add_aside("major-mismatch", Severity::note,
                   cat(describe(choice), " is for CUDA ", base::decimal(major), ", unlike ",
                       describe(*runtime)),
                   resolve::install_advice(*choice.entry, runtime->cuda_major));
  }
}

/// Reports a library that hides a newer copy of itself. The toolkit's libraries are exempt, since
/// people often keep several toolkits on purpose, but seldom a second cuDNN or NCCL.
void check_newer_copy(Examination& exam, const Resolution& resolution) {
  const Candidate& choice = *resolution.choice;
  if (choice.entry->is(Entry::in_toolkit) || catalog::stack_of(*choice.entry).is_self_contained ||
      !choice.entry->family.empty())
    return;
  for (const auto& [other, rejection, warning] : resolution.considered) {
    if (rejection || warning || other->soname != choice.soname ||
        !(choice.version.first(2) < other->version.first(2)))
      continue;
    const bool is_packaged = !choice.wheel.empty() || choice.dir->tier == discover::Tier::conda;
    exam.add_about(choice.path, "shadowed", is_packaged ? Severity::note : Severity::warning,
                   cat(choice.entry->name, " ", choice.version.text(), " in ", whereabouts(choice),
                       " hides ", other->version.text(), " in ", whereabouts(*other)),
                   resolve::removal_advice(choice));
  }
}

/// Whether this file is a companion of a library that the subject uses from the same folder.
bool is_part_in_use(const Examination& exam, const std::string& path) {
  if (!exam.subject) return false;
  const Entry* part = catalog::parse_library_name(os::file_name(path)).entry;
  return std::any_of(
      exam.subject->files.begin(), exam.subject->files.end(), [&](const UsedFile& file) {
        const Entry* user = catalog::parse_library_name(os::file_name(file.path)).entry;
        return user != nullptr && base::contains(catalog::all_named(user->companions), part) &&
               os::real_path(os::parent(file.path)) == os::real_path(os::parent(path));
      });
}

void check_wheel(Examination& exam, const std::string& site_packages,
                 const discover::Wheel& wheel) {
  for (const auto& [file, size] : discover::read_record(wheel.record)) {
    if (catalog::parse_library_name(os::file_name(file)).entry == nullptr) continue;
    const std::string path = os::child(site_packages, file);
    const os::FileStatus status = os::status(path);
    const bool is_gone = status.kind == os::FileStatus::Kind::missing;
    if (!is_gone && size.value_or(status.size) == status.size) continue;
    const std::string message =
        cat("pip lists ", wheel.name, " ", wheel.version.text(), ", but ", path,
            is_gone ? " is gone" : " is not the file that it installed");
    const std::string fix = resolve::reinstall_wheel(wheel.name, wheel.version.text());
    if (is_gone && is_part_in_use(exam, path)) {
      exam.add("damaged-file", Severity::warning, message, fix).hinders = true;
    } else {
      exam.add_about(path, "damaged-file", is_gone ? Severity::error : Severity::warning, message,
                     fix);
    }
  }
}

void check_wheels(Examination& exam) {
  discover::Folders folders;
  base::Strings seen;
  for (const discover::SearchDir& dir : exam.index().dirs()) {
    if (dir.tier != discover::Tier::wheels) continue;
    for (const Entry& entry : catalog::entries()) {
      if (entry.kind != catalog::Kind::library || !entry.family.empty()) continue;
      for (const discover::Wheel& wheel : discover::wheels_for(folders, dir.folder, entry)) {
        if (base::contains(seen, wheel.record)) continue;
        seen.push_back(wheel.record);
        check_wheel(exam, dir.folder, wheel);
      }
    }
  }
}

void check_cufile(Examination& exam) {
  const Candidate* cufile = exam.chosen("cufile");
  if (cufile == nullptr) return;
  const std::string& root = exam.machine().root;
  if (const auto hang =
          loading::known_hang(loading::component_of(exam.resolution_of("cufile")), root)) {
    // Frameworks link cuFile, but few programs ever use it, so for them this is only a note.
    exam.add_about(cufile->path, "cufile-unusable",
                   exam.subject && !exam.subject->uses_softcu ? Severity::note : Severity::warning,
                   hang->cause, hang->fix);
  } else if (!os::is_folder(root + "/run/udev/data")) {
    // This is only a note, since most machines have cuFile only as another package's dependency.
    exam.add_about(
        cufile->path, "cufile-unusable", Severity::note,
        "cuFile cannot register files here (error 5027), since udev's database is missing",
        "start the container with -v /run/udev:/run/udev:ro");
  }
}

}  // namespace

void check_libraries(Examination& exam) {
  for (const auto& [entry, resolution] : exam.resolutions()) {
    check_files(exam, resolution);
    if (entry->kind != catalog::Kind::library || entry->is(Entry::in_driver)) continue;
    if (!entry->is(Entry::optional_part)) check_first_choice(exam, *entry, resolution);
    if (resolution.choice == nullptr) continue;
    check_loaders_choice(exam, *resolution.choice);
    check_twin_parts(exam, *resolution.choice);
    check_built_for(exam, *resolution.choice);
    check_newer_copy(exam, resolution);
  }
  check_wheels(exam);
  check_cufile(exam);
}

}  // namespace softcu::doctor
