// Checks the driver's user-space libraries. devices.cpp checks the kernel's side.
#include "base/quoting.hpp"
#include "catalog/file_names.hpp"
#include "doctor/devices.hpp"
#include "os/path.hpp"
#include "os/shell.hpp"

namespace softcu::doctor {
namespace {

using base::cat;

/// Reports a driver that softcu rejects, if there is no usable one, or if it is the one that the
/// dynamic loader gives to programs that do not use softcu.
void check_rejected(Examination& exam, const Candidate* loaders_choice) {
  const Resolution& resolution = exam.resolution_of("cuda");
  for (const auto& [candidate, rejection, warning] : resolution.considered) {
    if (!rejection || candidate->rejection ||
        (resolution.choice != nullptr && candidate != loaders_choice))
      continue;
    const auto [text, fix] = message_of(*candidate, rejection);
    // If the subject would get this driver, the subject's check has already reported it.
    if (resolution.choice != nullptr && exam.has(finding_id(rejection))) continue;
    exam.add_about_driver(finding_id(rejection),
                          resolution.choice != nullptr ? Severity::warning : Severity::error,
                          cat("the driver ", candidate->version.text(), " in ",
                              resolve::whereabouts(*candidate), " ", text),
                          fix);
  }
}

void check_missing(Examination& exam) {
  const auto& considered = exam.resolution_of("cuda").considered;
  const bool is_explained = std::any_of(
      considered.begin(), considered.end(),
      [](const resolve::Considered& each) { return each.rejection.worst() > Rejection::stub; });
  if (exam.chosen("cuda") != nullptr || is_explained || exam.has("driver-missing")) return;
  const Error why = why_no_driver(exam);
  const bool is_needed = exam.subject && exam.subject->needs_driver;
  exam.add_about_driver("driver-missing",
                        is_needed || (!exam.subject && has_nvidia_hardware(exam)) ? Severity::error
                                                                                  : Severity::note,
                        why.cause, why.fix)
      .stops_every_program = true;
}

/// The command that makes a link which the driver's installer or ldconfig should have made.
std::string link_advice(const Candidate& library, std::string_view name) {
  return cat("sudo ln -sf ", base::shell_word(os::file_name(os::real_path(library.path))), " ",
             base::shell_word(os::child(library.real_folder, name)));
}

void check_reach(Examination& exam, const Candidate& driver) {
  if (exam.subject && (exam.subject->needs_driver || exam.subject->is_known_to_use_cuda())) return;
  if (!exam.loader().find(catalog::driver_file).path.empty()) return;
  const std::string folder = os::parent(driver.path);
  if (os::file_name(driver.path) != catalog::driver_file) {
    exam.add("not-on-linker-path", Severity::warning,
             cat("the driver in ", folder, " has no link named ", catalog::driver_file,
                 ", which is what programs ask for"),
             cat("sudo ldconfig ", base::shell_word(folder), ", or softcu run -- COMMAND"));
  } else {
    exam.add("not-on-linker-path", Severity::warning,
             cat("the driver lies in ", folder, ", where the dynamic loader does not look"),
             library_path_advice(driver.path));
  }
}

void check_development_link(Examination& exam, const Candidate& driver) {
  constexpr std::string_view name = "libcuda.so";
  if (driver.version.empty() || os::is_file(os::child(driver.real_folder, name))) return;
  exam.add_aside("companion-missing", Severity::note,
                 cat("the driver has no link named ", name, ", which a build with -lcuda needs"),
                 cat("softcu run -- COMMAND, or ", link_advice(driver, name)));
}

void check_ptx_compiler(Examination& exam, const Candidate& driver) {
  // The soname is built at run time. As a string constant, it would make the doctor believe that
  // every program which embeds this code opens that library.
  const catalog::Entry& compiler = *catalog::named("nvidia-ptxjitcompiler");
  const std::string name = cat("lib", compiler.file, ".so.1");
  // WSL keeps the compiler elsewhere, and a driver of unknown version has an unknown layout.
  if (driver.version.empty() || driver.is_wsls) return;
  if (os::is_file(os::child(driver.real_folder, name)) || !exam.loader().find(name).path.empty())
    return;
  std::string fix = resolve::reinstall_advice(driver);
  for (const Candidate* each : exam.index().candidates(compiler)) {
    if (!each->rejection && each->version.agrees_with(driver.version))
      fix = link_advice(*each, name);
  }
  const Error lack{cat("the driver lacks ", name, ", so it cannot compile PTX (error 221)"), fix};
  exam.add_about_driver("companion-missing", Severity::warning, lack.cause, lack.fix);
  exam.lacks_ptx_compiler = lack;
}

void check_amd_driver(Examination& exam) {
  const Candidate* hip = exam.chosen("hip");
  // WSL has /dev/dxg in place of /dev/kfd.
  if (os::is_windows || hip == nullptr || exists(exam, "/dev/kfd") || exists(exam, "/dev/dxg"))
    return;
  exam.add_about(
      hip->path, "amd-driver-missing", exam.subject ? Severity::error : Severity::note,
      cat(resolve::describe(*hip), " can reach no GPU, since there is no /dev/kfd"),
      "load the amdgpu module; start a container with --device /dev/kfd --device /dev/dri");
}

}  // namespace

std::string library_path_advice(const std::string& library) {
  if constexpr (os::is_windows) return os::prepend_to_path_command(os::parent(library));
  return cat("export LD_LIBRARY_PATH=", base::shell_word(os::parent(library)),
             "${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}");
}

void check_driver(Examination& exam) {
  check_rejected(exam, exam.loaders_driver());
  check_missing(exam);
  if (const Candidate* driver = exam.chosen("cuda"); driver != nullptr && !os::is_windows) {
    check_reach(exam, *driver);
    check_development_link(exam, *driver);
    check_ptx_compiler(exam, *driver);
  }
  check_amd_driver(exam);
}

}  // namespace softcu::doctor
