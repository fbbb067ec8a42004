// Checks the environment variables, and the components whose version must match the compiler's.
#include "catalog/file_names.hpp"
#include "discover/toolkit.hpp"
#include "doctor/examination.hpp"
#include "os/path.hpp"
#include "os/platform.hpp"
#include "os/shell.hpp"

namespace softcu::doctor {
namespace {

using base::cat;
using catalog::Entry;
using resolve::describe;

bool holds_cuda(const Examination& exam, const std::string& real_root) {
  for (const auto& [entry, resolution] : exam.resolutions()) {
    for (const Candidate* candidate : exam.index().candidates(*entry)) {
      if (os::is_within(candidate->real_folder, real_root) || candidate->dir->root == real_root)
        return true;
    }
  }
  return false;
}

/// Checks CUDA_HOME or CUDA_PATH. Returns the real path of the toolkit that it names, or "".
std::string check_home(Examination& exam, const char* variable) {
  const std::string_view value = exam.machine().environment.get(variable);
  const std::string path = discover::clean_path(value);
  if (!os::is_absolute(path) || os::status(path).kind == os::FileStatus::Kind::missing) return "";
  const std::string folder = os::is_file(path) ? os::parent(path) : path;
  const std::string root = discover::toolkit_root(folder);
  if (!holds_cuda(exam, os::real_path(root))) {
    exam.add_aside("bad-variable", Severity::warning,
                   cat(variable, " names ", path, ", which holds no CUDA"),
                   cat("unset ", variable));
    return "";
  }
  // Conda's activation scripts point at targets/x86_64-linux or Library on purpose.
  const bool is_condas = base::has_text(path, "/targets/") ||
                         (os::is_windows && os::same_name(path, root + "/Library"));
  if (os::tidy(value) != root && !is_condas) {
    exam.add_aside(
        "bad-variable", Severity::warning,
        cat(variable, " is [", value, "], but other programs expect the toolkit's own folder"),
        os::set_command(variable, root));
  }
  return os::real_path(root);
}

/// Adds a finding on a SOFTCU_ variable, which concerns the subject only if that uses softcu.
void add_for_softcu(Examination& exam, Severity severity, const Error& error) {
  if (exam.subject && exam.subject->uses_softcu) {
    exam.add("bad-variable", severity, error.cause, error.fix);
  } else {
    exam.add_aside("bad-variable", severity, error.cause, error.fix);
  }
}

void check_variables(Examination& exam) {
  for (const resolve::Warning& warning : exam.index().warnings()) {
    const bool can_unset =
        !warning.variable.empty() && warning.code != resolve::Warning::list_too_long;
    exam.add_aside("bad-variable", Severity::warning, resolve::text_of(warning),
                   can_unset ? cat("unset ", warning.variable) : "");
  }
  const std::string path_root = check_home(exam, "CUDA_PATH");
  const std::string home_root = check_home(exam, "CUDA_HOME");
  if (!path_root.empty() && !home_root.empty() && path_root != home_root) {
    exam.add_aside("bad-variable", Severity::warning,
                   cat("CUDA_PATH leads to ", path_root, " but CUDA_HOME to ", home_root,
                       "; programs differ in which they follow"),
                   os::set_command("CUDA_HOME", path_root));
  }
  for (const auto& [entry, resolution] : exam.resolutions()) {
    if (resolution.choice != nullptr || exam.index().override_of(*entry).empty()) continue;
    add_for_softcu(exam, Severity::error,
                   {resolution.cause, cat("unset ", catalog::override_variable(*entry))});
  }
  if (exam.bad_pin)
    add_for_softcu(exam, Severity::error, {exam.bad_pin->cause, "unset SOFTCU_CUDA_MAJOR"});
  if (exam.disabled) {
    add_for_softcu(
        exam, exam.subject ? Severity::error : Severity::warning,
        {exam.disabled->cause + ", so programs that use softcu get no CUDA", exam.disabled->fix});
  }
}

/// Advises installing the same release as `leader`, since the newest wheel might not match either.
std::string matching_install(const Entry& entry, const Candidate& leader) {
  if (leader.version[0] != leader.cuda_major)
    return resolve::install_advice(entry, leader.cuda_major);
  return release_advice(entry, leader.version);
}

const Candidate* leader_of(const Examination& exam, const Entry& entry) {
  for (const Entry* followed : catalog::all_named(entry.follows)) {
    if (const Candidate* leader = exam.chosen(followed->name)) return leader;
  }
  return nullptr;
}

void check_companion(Examination& exam, std::string_view name, bool headers,
                     std::optional<Severity> if_absent) {
  const Entry& entry = *catalog::lookup(name, headers);
  const Candidate* leader = leader_of(exam, entry);
  if (leader == nullptr) return;
  const Resolution& resolution = exam.resolution_of(name, headers);
  if (resolution.choice == nullptr && if_absent) {
    exam.add_aside("not-found", *if_absent,
                   cat("found no ", catalog::title(entry), " for ", describe(*leader)),
                   matching_install(entry, *leader));
  }
  for (const std::string& warning : resolve::texts_of(resolution.warnings)) {
    const bool is_certain = resolution.choice->version.size() >= 2 && leader->version.size() >= 2;
    // A later ptxas of the same major reads the compiler's PTX just as well.
    const bool is_harmless = entry.kind == catalog::Kind::program &&
                             resolution.choice->cuda_major == leader->cuda_major &&
                             leader->version < resolution.choice->version;
    exam.add_aside("version-mismatch",
                   is_certain && !is_harmless ? Severity::warning : Severity::note, warning,
                   matching_install(entry, *leader));
  }
}

void check_linker(Examination& exam) {
  const Candidate* linker = exam.chosen("nvJitLink");
  const Candidate* compiler = exam.chosen("nvrtc");
  if (linker == nullptr || compiler == nullptr || linker->version.size() < 2 ||
      !(linker->version.first(2) < compiler->version.first(2)))
    return;
  exam.add_about(exam.use_of(compiler->path) != nullptr ? linker->path : "", "version-mismatch",
                 Severity::warning,
                 cat(describe(*linker), " is older than ", describe(*compiler),
                     ", and cannot link its output"),
                 matching_install(*linker->entry, *compiler));
}

/// Programs that start ptxas take the first on PATH, whatever softcu would choose.
void check_ptxas_on_path(Examination& exam) {
  const Entry& entry = *catalog::named("ptxas");
  const Candidate* leader = leader_of(exam, entry);
  for (const auto folder : os::path_list(exam.machine().environment.get("PATH"))) {
    const Candidate* first = exam.candidate_at(entry, os::child(folder, catalog::file_of(entry)));
    if (first == nullptr) continue;
    const Candidate* chosen = exam.chosen("ptxas");
    if (leader == nullptr || chosen == nullptr || first == chosen ||
        first->version.first(2).agrees_with(leader->version))
      return;
    exam.add_aside("version-mismatch", Severity::warning,
                   cat("the ptxas on PATH, in ", folder, ", is ", first->version.text(),
                       ", but the compiler is ", describe(*leader)),
                   os::prepend_to_path_command(os::parent(chosen->path)));
    return;
  }
}

}  // namespace

void check_settings(Examination& exam) {
  check_variables(exam);
  check_companion(exam, "cudart", true, Severity::note);
  check_companion(exam, "ptxas", false, std::nullopt);
  check_companion(exam, "cudadevrt", false, std::nullopt);
  // NVVM needs libdevice to compile a call to a maths function. NVRTC has a copy built in.
  if (exam.chosen("nvvm") != nullptr) check_companion(exam, "libdevice", false, Severity::warning);
  check_linker(exam);
  check_ptxas_on_path(exam);
  const bool has_any =
      std::any_of(exam.resolutions().begin(), exam.resolutions().end(),
                  [](const auto& each) { return !each.first->is(Entry::in_driver); });
  if (!has_any) {
    const int major = exam.driver_cuda.empty() ? 0 : exam.driver_cuda[0];
    exam.add_aside("not-found", Severity::note, "found no CUDA toolkit, wheel or conda package",
                   resolve::install_advice(*catalog::named("cudart"), major));
  }
}

}  // namespace softcu::doctor
