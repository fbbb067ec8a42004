// Starts the probes and turns their answers into findings. A probe is a child process that really
// opens a library or starts the driver, which shows what reading files cannot. probe_helper.cpp is
// the child's side.
#include "base/progress.hpp"
#include "catalog/gpus.hpp"
#include "doctor/devices.hpp"
#include "doctor/probe_helper.hpp"
#include "os/child.hpp"
#include "os/command.hpp"
#include "os/path.hpp"

namespace softcu::doctor {
namespace {

using base::cat;
using base::Strings;
using End = os::ChildResult::End;

struct Answer {
  os::ChildResult child;
  Strings lines;

  /// What follows `word` on the last line that starts with it.
  std::optional<std::string> after(std::string_view word) const {
    for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
      if (base::starts_with(*line, word)) return std::string(base::trim(line->substr(word.size())));
    }
    return std::nullopt;
  }
};

/// The softcu command that runs the probes; empty if there is none. This process's own executable
/// will not do, since it may be any program that embeds the doctor.
Strings helper_command(const Examination& exam, const Options& options) {
  if (!options.command.empty()) return options.command;
  const std::string beside =
      os::child(os::parent(exam.machine().binary), cat("softcu", os::program_suffix));
  const std::string found =
      os::status(beside).executable && os::is_file(beside) ? beside : os::find_program("softcu");
  return os::is_absolute(found) ? Strings{found} : Strings();
}

// The dynamic loader gives no error code, so these two functions go by the words of its message.
bool names_a_missing_version(std::string_view error) { return base::has_text(error, "version `"); }

bool names_a_missing_symbol(std::string_view error) {
  return base::has_text(error, "undefined symbol") || names_a_missing_version(error) ||
         base::has_text(error, "(error 127)");
}

class Prober {
 public:
  Prober(Examination& exam, Strings command, int seconds)
      : exam_(exam), command_(std::move(command)), seconds_(seconds) {}

  void run(bool opens_all) {
    const Candidate* own = exam_.chosen("cuda");
    const Candidate* loaders = exam_.loaders_driver();
    if (loaders == own || (loaders != nullptr && exam_.resolver().driver().rejection(*loaders)))
      loaders = nullptr;
    // If the subject gets the dynamic loader's driver, probe that one and not softcu's choice.
    driver_ = loaders != nullptr && exam_.use_of(loaders->path) != nullptr ? loaders : own;
    if (driver_ != nullptr) probe_driver(*driver_);
    if (loaders != nullptr && !exam_.subject) probe_other_driver(*loaders);
    for (const auto& [entry, resolution] : exam_.resolutions()) {
      if (resolution.choice == nullptr) continue;
      if (exam_.subject && !opens_all && exam_.use_of(resolution.choice->path) == nullptr) continue;
      // Of a family of libraries, only the leader is probed. The other members are loaded with it,
      // or are seldom used.
      const bool is_leader = entry->kind == catalog::Kind::library && entry->family.empty() &&
                             !entry->is(catalog::Entry::internal);
      if (is_leader && !entry->is(catalog::Entry::in_driver)) {
        probe(entry->name, "open", "-", resolution.required);
      }
    }
    probe_kernel();
  }

 private:
  Answer ask(std::string_view kind, const std::string& argument,
             const resolve::Candidates& libraries) {
    Strings command = command_;
    command.insert(command.end(), {"probe", std::string(kind), argument});
    for (const Candidate* library : libraries) command.push_back(library->path);
    Answer answer{os::run_child(command, seconds_), {}};
    for (const std::string_view line : base::split(answer.child.output, '\n')) {
      if (base::starts_with(line, probe_mark))
        answer.lines.emplace_back(line.substr(probe_mark.size()));
    }
    return answer;
  }

  void add_failure(const Candidate& culprit, std::string_view id, std::string message,
                   std::string fix) {
    if (&culprit == driver_) {
      exam_.add_about_driver(id, Severity::error, std::move(message), std::move(fix));
    } else {
      exam_.add_about(culprit.path, id, Severity::error, std::move(message), std::move(fix));
    }
  }

  void report(std::string_view name, const Answer& answer, const resolve::Candidates& libraries) {
    const std::string opening = answer.after("opening").value_or("");
    const Candidate* culprit = libraries.back();
    for (const Candidate* library : libraries) {
      if (library->path == opening) culprit = library;
    }
    if (!opening.empty()) ruined_.push_back(culprit);
    const std::string doing =
        opening.empty() ? cat("the ", name, " probe") : cat("opening ", opening);
    if (const auto why = answer.after("failed"); why && !opening.empty()) {
      // Windows' error does not name the missing DLL. If reading the library's imports has found
      // it, that finding says more than this one would.
      if (!missing_dll_of(exam_, *culprit).empty()) return;

      // No reinstalling helps a library that is too new for the system's C library.
      add_failure(*culprit,
                  names_a_missing_symbol(*why) ? "dependency-too-old" : "dependency-missing",
                  cat(doing, " failed: ", *why),
                  names_a_missing_version(*why)
                      ? "install a build of it that suits this system"
                      : cat("install what it lacks, or ", resolve::reinstall_advice(*culprit)));
    } else {
      const std::string what = answer.child.end == End::timed_out
                                   ? cat("did not end within ", std::to_string(seconds_), " s")
                               : answer.child.end == End::crashed
                                   ? cat("crashed: ", answer.child.detail)
                                   : cat("failed: ", why.value_or("it ended its process"));
      // If the kernel was compiled, the failure came afterwards, and so from the driver.
      if (answer.after("compiled") && driver_ != nullptr) culprit = driver_;
      add_failure(
          *culprit, "probe-failed", cat(doing, " ", what),
          answer.after("compiled")
              ? "run nvidia-smi, and see whether the GPU is full or another process holds it"
              : resolve::reinstall_advice(*culprit));
    }
  }

  /// Runs one probe and records its outcome. It gives nothing if no probe can be started, or if an
  /// earlier probe failed to open one of the libraries.
  std::optional<Answer> probe(std::string_view name, std::string_view kind,
                              const std::string& argument, const resolve::Candidates& libraries) {
    const bool is_futile = std::any_of(libraries.begin(), libraries.end(),
                                       [&](auto* each) { return base::contains(ruined_, each); });
    if (is_futile || command_.empty()) return std::nullopt;
    base::report_progress(cat("running the probe \"", name, "\""));
    Answer answer = ask(kind, argument, libraries);
    if (answer.lines.empty()) {
      exam_.add("probe-skipped", Severity::note,
                cat(command_[0], " could not run the probes",
                    answer.child.detail.empty() ? "" : ": ", answer.child.detail),
                "");
      command_.clear();
      return std::nullopt;
    }
    const bool passed = answer.after("ok") && answer.child.end == End::exited;
    exam_.probes.push_back({std::string(name), passed});
    if (!passed && !answer.after("init")) report(name, answer, libraries);
    return answer;
  }

  void probe_driver(const Candidate& driver) {
    const std::optional<Answer> answer = probe("driver", "driver", "-", {&driver});
    if (!answer) return;
    if (const int number = base::Version(answer->after("cuda").value_or(""))[0]) {
      exam_.driver_cuda = base::Version::from_cuda_number(static_cast<unsigned>(number));
    }
    if (const auto code = answer->after("init"))
      return explain_init(exam_, base::Version(*code)[0]);
    exam_.has_started_driver = answer->after("ok").has_value();
    if (answer->after("gpu")) exam_.gpus.clear();
    for (const std::string& line : answer->lines) {
      const std::string_view facts = base::starts_with(line, "gpu ") ? base::after(line, " ") : "";
      if (!facts.empty())
        exam_.gpus.push_back({std::string(base::after(facts, " ")), base::Version(facts)[0]});
    }
  }

  /// Probes the driver that the dynamic loader takes, where softcu takes another. Programs that do
  /// not use softcu get that one.
  void probe_other_driver(const Candidate& driver) {
    const std::optional<Answer> answer = probe("the loader's driver", "driver", "-", {&driver});
    const std::optional<std::string> code = answer ? answer->after("init") : std::nullopt;
    if (!code || !exam_.has_started_driver) return;
    exam_.add("driver-init-failed", Severity::warning,
              cat("the dynamic loader takes the driver in ", resolve::whereabouts(driver),
                  ", for which cuInit gives error ", *code),
              resolve::removal_advice(driver));
  }

  void probe_kernel() {
    const Resolution& nvrtc = exam_.resolution_of("nvrtc");
    if (nvrtc.choice == nullptr) return;
    const int gpu =
        exam_.has_started_driver && !exam_.gpus.empty() ? exam_.gpus[0].architecture : 0;
    const bool can_run = gpu != 0 && driver_ == exam_.chosen("cuda") &&
                         !catalog::has_dropped(nvrtc.choice->cuda_major, gpu) &&
                         !(nvrtc.choice->version.first(2) < catalog::first_release_for(gpu));
    resolve::Candidates libraries = nvrtc.required;
    if (can_run && libraries.front() != exam_.chosen("cuda"))
      libraries.insert(libraries.begin(), exam_.chosen("cuda"));
    probe(can_run ? "compile and run" : "compile", "kernel",
          can_run ? std::to_string(exam_.gpus[0].architecture) : "none", libraries);
  }

  Examination& exam_;
  Strings command_;
  int seconds_;
  const Candidate* driver_ = nullptr;
  resolve::Candidates ruined_;  ///< The libraries that a probe has failed to open
};

}  // namespace

void run_probes(Examination& exam, const Options& options, bool opens_all) {
  Strings command = helper_command(exam, options);
  if (command.empty()) {
    exam.add("probe-skipped", Severity::note,
             "nothing was opened or run, since the softcu command was not found",
             "put the softcu command on PATH");
    return;
  }
  Prober(exam, std::move(command), options.timeout_seconds).run(opens_all);
}

}  // namespace softcu::doctor
