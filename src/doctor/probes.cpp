// The parent's side of the probes, which prove what reading files cannot.
#include "doctor/examination.hpp"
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

  /// The rest of the last line that starts with a word.
  std::optional<std::string> after(std::string_view word) const {
    for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
      if (base::starts_with(*line, word)) return std::string(base::trim(line->substr(word.size())));
    }
    return std::nullopt;
  }
};

/// Never this process's own executable, which may be anything.
Strings helper_command(const Examination& exam, const Options& options) {
  if (!options.command.empty()) return options.command;
  const std::string beside =
      os::child(os::parent(exam.machine().binary), cat("softcu", os::program_suffix));
  const std::string found =
      os::status(beside).executable && os::is_file(beside) ? beside : os::find_program("softcu");
  return os::is_absolute(found) ? Strings{found} : Strings();
}

/// The one match on the dynamic loader's own words, since it gives no code.
bool names_a_missing_symbol(std::string_view error) {
  return base::has_text(error, "undefined symbol") || base::has_text(error, "version `") ||
         base::has_text(error, "(error 127)");
}

class Prober {
 public:
  Prober(Examination& exam, Strings command, int seconds)
      : exam_(exam), command_(std::move(command)), seconds_(seconds) {}

  void run() {
    if (const Candidate* driver = exam_.chosen("cuda")) probe_driver(*driver);
    for (const auto& [entry, resolution] : exam_.resolutions()) {
      // A family's other members come along with its leader, or are seldom used.
      const bool is_leader = entry->kind == catalog::Kind::library && entry->family.empty() &&
                             !entry->is(catalog::Entry::internal);
      if (is_leader && !entry->is(catalog::Entry::in_driver) && resolution.choice != nullptr) {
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
      // Windows' error names no file, so reading the imports has told more.
      if (!missing_dll_of(exam_, *culprit).empty()) return;

      exam_.add(names_a_missing_symbol(*why) ? "dependency-too-old" : "dependency-missing",
                Severity::error, cat(doing, " failed: ", *why),
                cat("install what it lacks, or ", resolve::reinstall_advice(*culprit)));
    } else {
      const std::string what = answer.child.end == End::timed_out
                                   ? cat("did not end within ", std::to_string(seconds_), " s")
                               : answer.child.end == End::crashed
                                   ? cat("crashed: ", answer.child.detail)
                                   : cat("failed: ", why.value_or("it ended its process"));
      exam_.add("probe-failed", Severity::error, cat(doing, " ", what),
                resolve::reinstall_advice(*culprit));
    }
  }

  /// Nothing if it could not be attempted.
  std::optional<Answer> probe(std::string_view name, std::string_view kind,
                              const std::string& argument, const resolve::Candidates& libraries) {
    const bool is_futile = std::any_of(libraries.begin(), libraries.end(),
                                       [&](auto* each) { return base::contains(ruined_, each); });
    if (is_futile || command_.empty()) return std::nullopt;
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
    if (const auto code = answer->after("init")) return explain_init(*code);
    if (answer->after("gpu")) exam_.gpus.clear();
    for (const std::string& line : answer->lines) {
      const std::string_view facts = base::starts_with(line, "gpu ") ? base::after(line, " ") : "";
      if (!facts.empty())
        exam_.gpus.push_back({std::string(base::after(facts, " ")), base::Version(facts)[0]});
    }
  }

  void explain_init(const std::string& code) {
    const auto visible = exam_.machine().environment.starting_with("CUDA_VISIBLE_DEVICES");
    std::string_view id = "driver-init-failed";
    std::string cause = "the driver cannot start";
    std::string fix = "run nvidia-smi, and look for NVRM in dmesg";
    const bool is_hidden = code == "100" && !visible.empty();
    if (is_hidden) {
      cause = cat("CUDA_VISIBLE_DEVICES is [", visible[0].second, "], which leaves no GPU");
      fix = "unset CUDA_VISIBLE_DEVICES";
    } else if (code == "100") {
      cause = "the driver sees no GPU";
      fix = "run nvidia-smi; start a container with its GPU flags (docker run --gpus all)";
    } else if (code == "999") {
      cause = "the kernel module is in a bad state, as it often is after a suspend";
      fix = "sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm";
    } else if (code == "802") {
      cause = "the NVLink fabric is not up";
      fix = "sudo systemctl start nvidia-fabricmanager";
    } else if (code == "803" || code == "804") {
      id = code == "803" ? "driver-module-mismatch" : "compat-driver";
      cause = "the driver does not suit the kernel module";
      fix =
          "reboot; if that does not help, remove any cuda-compat package and reinstall the driver";
    }
    if (os::is_windows && !is_hidden) {
      fix = "run nvidia-smi; restart Windows, and if that does not help, reinstall the driver";
    }
    exam_.add(id, Severity::error,
              cat("the libraries are fine, but cuInit gives error ", code, ": ", cause), fix);
  }

  void probe_kernel() {
    const Resolution& nvrtc = exam_.resolution_of("nvrtc");
    if (nvrtc.choice == nullptr) return;
    check_gpus(exam_);
    const bool can_run =
        !exam_.gpus.empty() && exam_.gpus[0].architecture != 0 && !exam_.has("gpu-unsupported");
    resolve::Candidates libraries = nvrtc.required;
    if (can_run && libraries.front() != exam_.chosen("cuda"))
      libraries.insert(libraries.begin(), exam_.chosen("cuda"));
    probe(can_run ? "compile and run" : "compile", "kernel",
          can_run ? std::to_string(exam_.gpus[0].architecture) : "none", libraries);
  }

  Examination& exam_;
  Strings command_;
  int seconds_;
  resolve::Candidates ruined_;
};

}  // namespace

void run_probes(Examination& exam, const Options& options) {
  Strings command = helper_command(exam, options);
  if (command.empty()) {
    return exam.add("probe-skipped", Severity::note,
                    "nothing was opened or run, since the softcu command was not found",
                    "put the softcu command on PATH");
  }
  Prober(exam, std::move(command), options.timeout_seconds).run();
}

}  // namespace softcu::doctor
