// Checks one program, library or package: makes its plan, and turns each decision into findings.
#include "base/quoting.hpp"
#include "catalog/file_names.hpp"
#include "doctor/decisions.hpp"
#include "doctor/package.hpp"
#include "doctor/weights.hpp"
#include "os/loader_traits.hpp"
#include "os/path.hpp"
#include "subject/process.hpp"
#include "subject/uses.hpp"

namespace softcu::doctor {
namespace {

using base::cat;
using catalog::Entry;
using subject::Binary;
using subject::Decision;
using subject::Needs;
using subject::Outcome;
using subject::Use;

/// Adds NVRTC to the needs of a package that searches for CUDA itself. Such a package is assumed to
/// compile its kernels at run time, although none of its binaries may name NVRTC.
Needs with_compiler(Needs needs) {
  if (needs.kind != Needs::Kind::package) return needs;
  for (subject::Binary& binary : needs.binaries) {
    for (const Use& use : binary.uses) {
      const int major = catalog::major_of(catalog::parse_library_name(use.soname));
      if (!needs.searches_itself || major <= catalog::oldest_major()) continue;
      binary.uses.push_back({catalog::nvrtc_file(major), Use::How::delayed, {}, {}});
      return needs;
    }
  }
  return needs;
}

class SubjectCheck {
 public:
  SubjectCheck(Examination& exam, Needs needs)
      : exam_(exam),
        needs_(with_compiler(std::move(needs))),
        is_fixed_(is_package() && !exam.disabled && is_fixed(exam.machine(), needs_)),
        remedies_{command(), (is_package() && needs_.searches_itself) || looks_in_wheels(needs_),
                  requirements_of(needs_, true)} {}

  /// Appends to `machine.loaded` the libraries that the subject loads as it starts.
  void run(discover::Machine& machine) {
    if (exam_.subject->uses_softcu) leave_to_softcu(needs_.binaries.front());
    const subject::Plan plan =
        subject::make_plan(machine, {needs_}, {true, exam_.basis().pinned_major});
    const Weights weights(needs_, plan, exam_.loader());
    // A library that this package's framework already lacks is not reported a second time.
    const bool has_error =
        std::any_of(exam_.findings.begin(), exam_.findings.end(),
                    [](const Trouble& each) { return each.severity == Severity::error; });
    const std::vector<subject::Link> frameworks = exam_.subject->links;
    for (const Decision& decision : plan.decisions) {
      const auto is_reported = [&](const subject::Link& link) {
        return link.soname == decision.soname && link.path.empty();
      };
      if (has_error && std::any_of(frameworks.begin(), frameworks.end(), is_reported)) continue;
      check(decision, weights);
      if (decision.how == Use::How::linked && !decision.path.empty() &&
          weights.is_core(decision.soname))
        machine.loaded.push_back(decision.path);
    }
    for (const Binary& binary : needs_.binaries) {
      if (weights.is_in_use(binary)) add_kernels(exam_, binary.linkage);
    }
    exam_.subject->needs_driver |= !exam_.subject->kernels.empty();
    // A package's non-CUDA libraries are not checked, because the interpreter and the package's own
    // start-up code provide many of them in ways that its files do not show.
    is_package() ? check_records(exam_, needs_) : check_other_libraries();
  }

 private:
  bool is_package() const { return needs_.kind == Needs::Kind::package; }

  std::string command() const {
    const std::string name = base::shell_word(needs_.name);
    // Only a softcu that runs in the package's own Python can fix it.
    if (is_package() && !exam_.machine().python_path.empty()) return cat("softcu fix ", name);
    return needs_.kind == Needs::Kind::program ? cat("softcu run -- ", name)
                                               : cat("softcu run --for ", name, " -- PROGRAM");
  }

  void leave_to_softcu(Binary& binary) {
    check_relinked(exam_, binary);
    const auto is_opened = [](const Use& use) { return use.how == Use::How::opened; };
    binary.uses.erase(std::remove_if(binary.uses.begin(), binary.uses.end(), is_opened),
                      binary.uses.end());
    needs_.searches_itself = false;
  }

  /// Renames the decision's subject to the file that has the need, so that messages name that file.
  Decision by_user(Decision decision) const {
    const bool is_own = !is_package() && decision.user == needs_.roots.front();
    if (!is_own && !decision.is_implied) decision.subject = os::file_name(decision.user);
    return decision;
  }

  /// Reports a set-uid program that depends on LD_LIBRARY_PATH, which the dynamic loader ignores
  /// for it. `softcu run` cannot help either, as it uses that variable. Returns whether it
  /// reported.
  bool check_secure_mode(const Decision& decision, Severity severity) {
    const bool needs_variable =
        decision.outcome == Outcome::real_copy || decision.source == "LD_LIBRARY_PATH";
    if (!needs_variable || needs_.kind != Needs::Kind::program ||
        !os::may_start_in_secure_mode(needs_.roots.front())) {
      return false;
    }
    const std::string folder = os::parent(decision.path);
    exam_
        .add("not-on-linker-path",
             decision.outcome == Outcome::left_alone ? Severity::warning : severity,
             cat(describe_need(by_user(decision)), ", which lies in ", folder,
                 ", but the dynamic loader ignores LD_LIBRARY_PATH for a program that is set-uid "
                 "or has file capabilities"),
             cat("list ", folder, " in /etc/ld.so.conf, and run ldconfig"))
        .hinders = true;
    return true;
  }

  /// Whether the subject already gets the planned file by some means other than the dynamic
  /// loader's search. Returns that means, `own_search` or "softcu fix", or "" if the user still has
  /// to act.
  std::string_view own_way(const Decision& decision, const Weights& weights) const {
    if (decision.outcome == Outcome::nothing || decision.path == decision.given_path) return "";
    // Such a package also searches CUDA_HOME and conda, although the plan counts only on wheels.
    if (is_package() && needs_.searches_itself && decision.outcome != Outcome::bridge &&
        !decision.is_implied)
      return subject::own_search;
    // A package whose search path leads into NVIDIA's wheels is assumed to find any that it
    // requires.
    const Entry* entry = subject::entry_of(decision.soname);
    if (decision.how == Use::How::opened && !decision.is_essential &&
        decision.outcome == Outcome::real_copy && remedies_.finds_wheels && entry != nullptr &&
        weights.is_required(*entry))
      return subject::own_search;
    return is_fixed_ ? "softcu fix" : "";
  }

  void check(const Decision& decision, const Weights& weights) {
    const Severity severity = weights.severity_of(decision);
    const bool is_driver = decision.soname == catalog::driver_file;
    exam_.subject->needs_driver |= is_driver;
    const std::string& path = decision.real_path.empty() ? decision.path : decision.real_path;
    for (const std::string& file : {path, decision.given_path})
      exam_.subject->add_file(file, severity);
    for (const std::string& file : decision.brings) exam_.subject->add_file(file, severity);
    // A library that only NVIDIA's libraries open is listed only if there is a problem with it.
    const bool is_shown = !decision.is_implied || decision.outcome != Outcome::left_alone;
    if (const std::string via(own_way(decision, weights)); !via.empty()) {
      show(exam_, {decision.user, decision.soname, path, via});
      for (const std::string& file : decision.brings)
        show(exam_, {path, std::string(os::file_name(file)), file, via});
      return;
    }
    if (is_shown && !(is_driver && decision.is_implied))
      show(exam_, {decision.user, decision.soname, decision.given_path, decision.given_by});
    if ((is_shown && check_secure_mode(decision, severity)) ||
        decision.outcome == Outcome::left_alone)
      return;
    if (decision.given_path.empty() && decision.how == Use::How::opened &&
        severity == Severity::note)
      return;
    if (!decision.given_failure && !decision.given_path.empty()) return;
    Remedies remedies = remedies_;
    // A package's Python code may also look for the driver, and would not find one that `softcu
    // fix` has preloaded. So the advice is to set the search path.
    if (is_driver && is_package() && !os::is_windows &&
        os::file_name(decision.path) == decision.soname)
      remedies.command = library_path_advice(decision.path);
    report_unmet(exam_, by_user(decision), severity, remedies);
  }

  void check_other_libraries() {
    subject::Process process(exam_.loader());
    if (needs_.kind == Needs::Kind::program) {
      process.start(needs_.roots.front());
    } else {
      process.join("", {});
      process.open(needs_.roots.front());
    }
    for (const subject::Link& link : process.links()) {
      if (link.is_delayed || subject::entry_of(link.soname) != nullptr) continue;
      const std::string problem = link_problem(exam_.loader(), link);
      if (problem.empty()) continue;
      const std::string_view user =
          link.user == needs_.roots.front() ? needs_.name : os::file_name(link.user);
      const bool is_there = !link.path.empty() && exam_.loader().read(link.path).problem.empty();
      exam_.add(is_there ? "dependency-too-old" : "dependency-missing", Severity::error,
                cat(user, " ", problem), "");
    }
  }

  Examination& exam_;
  Needs needs_;
  bool is_fixed_;
  Remedies remedies_;
};

}  // namespace

std::optional<Error> check_subject(Examination& exam, const std::string& subject) {
  const Result<Needs> needs = subject::read_subject(exam.machine(), subject);
  if (!needs) return needs.error();
  exam.subject = Subject{subject};
  exam.subject->is_package = needs->kind == Needs::Kind::package;
  exam.subject->uses_softcu = needs->searches_itself && !exam.subject->is_package;
  discover::Machine machine = exam.machine();
  if (exam.subject->is_package) {
    for (Needs& framework : frameworks_of(machine, *needs))
      SubjectCheck(exam, std::move(framework)).run(machine);
  } else {
    // A program starts in a new process, so what this one has loaded does not count. It does count
    // for a package, which may be imported into this very process.
    machine.loaded.clear();
    machine.executable.clear();
  }
  SubjectCheck(exam, *needs).run(machine);
  return std::nullopt;
}

}  // namespace softcu::doctor
