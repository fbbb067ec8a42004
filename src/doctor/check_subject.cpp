// Reports the plan for one binary or package, so that the advice is what `run` and `fix` then do.
#include "base/quoting.hpp"
#include "catalog/file_names.hpp"
#include "doctor/examination.hpp"
#include "os/loader_traits.hpp"
#include "os/path.hpp"
#include "subject/plan.hpp"
#include "subject/process.hpp"
#include "subject/uses.hpp"

namespace softcu::doctor {
namespace {

using base::cat;
using catalog::Entry;
using subject::Decision;
using subject::Failure;
using subject::Needs;
using subject::Outcome;
using subject::Use;

std::string_view id_of(const Failure& failure) {
  switch (failure.code) {
    case Failure::Code::not_found:
      return "not-found";
    case Failure::Code::no_driver:
      return "driver-missing";
    case Failure::Code::lacks_symbol:
      return "dependency-too-old";
    case Failure::Code::not_provided:
      return "not-on-linker-path";
    case Failure::Code::would_displace:
      return "shadowed";
    case Failure::Code::unusable:
      return finding_id(failure.rejection).empty() ? "major-mismatch"
                                                   : finding_id(failure.rejection);
    default:
      return "major-mismatch";
  }
}

/// A package that searches for CUDA itself compiles its kernels as it runs, and no binary says so.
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
      : exam_(exam), needs_(with_compiler(std::move(needs))) {}

  void run() {
    discover::Machine machine = exam_.machine();
    // A program starts afresh. A package may be imported into this very process.
    if (!is_package()) machine.loaded.clear();
    if (!is_package()) machine.executable.clear();
    for (const Decision& decision :
         subject::make_plan(machine, {needs_}, {true, exam_.basis().pinned_major}).decisions) {
      check(decision);
    }
    // The interpreter and the package's own start-up code provide much that a package links to.
    if (!is_package()) check_other_libraries();
  }

 private:
  bool is_package() const { return needs_.kind == Needs::Kind::package; }

  /// The decision with the file that has the need in the place of the subject.
  Decision by_user(Decision decision) const {
    if (is_package() || decision.user != needs_.roots.front())
      decision.subject = os::file_name(decision.user);
    return decision;
  }

  Severity severity_of(const Decision& decision) const {
    if (!is_package() && decision.how == Use::How::linked) return Severity::error;
    return decision.is_essential ? Severity::warning : Severity::note;
  }

  std::string command() const {
    const std::string name = base::shell_word(needs_.name);
    if (is_package()) return cat("softcu fix ", name);
    return needs_.kind == Needs::Kind::program ? cat("softcu run -- ", name)
                                               : cat("softcu run --for ", name, " -- PROGRAM");
  }

  void check_given(const Decision& decision) {
    const Failure& failure = decision.given_failure;
    const std::string flaw = describe_flaw(failure);
    if (failure.rejection != Rejection::driver_too_old) {
      exam_.add(id_of(failure), Severity::error,
                cat(by_user(decision).subject, " gets ", failure.path, " through ",
                    decision.given_by, ", which ", flaw),
                failure.fix);
    } else if (!exam_.has("driver-too-old")) {
      exam_.add(
          "driver-too-old", Severity::error, cat(needs_.name, " ", flaw),
          decision.outcome == Outcome::bridge ? cat(command(), ", or ", failure.fix) : failure.fix);
    }
  }

  void check_absent(const Decision& decision) {
    const std::string need = describe_need(by_user(decision));
    const Severity severity = severity_of(decision);
    if (decision.outcome == Outcome::real_copy) {
      exam_.add("not-on-linker-path", severity,
                cat(need, ", which lies in ", os::parent(decision.path), " (", decision.source,
                    "), where the dynamic loader does not look"),
                command());
    } else if (decision.outcome == Outcome::bridge) {
      exam_.add("major-mismatch", severity,
                cat(need, ", but this machine has only ", decision.real_name,
                    "; softcu can bridge to that"),
                command());
    } else if (decision.how != Use::How::opened || decision.is_essential) {
      const Error error = explain(by_user(decision));
      const bool needs_path = decision.failure.code == Failure::Code::not_provided;
      exam_.add(id_of(decision.failure), severity, error.cause,
                needs_path ? library_path_advice(decision.failure.path) : error.fix);
    }
  }

  /// No variable can help such a program, and so neither can `softcu run`.
  bool check_secure_mode(const Decision& decision) {
    const bool needs_variable =
        decision.outcome == Outcome::real_copy || decision.source == "LD_LIBRARY_PATH";
    if (!needs_variable || needs_.kind != Needs::Kind::program ||
        !os::may_start_in_secure_mode(needs_.roots.front())) {
      return false;
    }
    const std::string folder = os::parent(decision.path);
    exam_.add("not-on-linker-path",
              decision.outcome == Outcome::left_alone ? Severity::warning : severity_of(decision),
              cat(describe_need(by_user(decision)), ", which lies in ", folder,
                  ", but the dynamic loader ignores LD_LIBRARY_PATH for a program that is set-uid "
                  "or has file capabilities"),
              cat("list ", folder, " in /etc/ld.so.conf, and run ldconfig"));
    return true;
  }

  void show(const subject::Link& link) {
    std::vector<subject::Link>& shown = exam_.subject->links;
    const auto is_it = [&](const subject::Link& each) { return each.soname == link.soname; };
    if (std::none_of(shown.begin(), shown.end(), is_it)) shown.push_back(link);
  }

  void check(const Decision& decision) {
    // The driver has checks of its own, and a library's parts matter only where they are lacking.
    if (decision.is_implied && decision.outcome == Outcome::left_alone) return;
    const Entry* entry = subject::entry_of(decision.soname);
    if (decision.is_implied && entry != nullptr && entry->is(Entry::in_driver)) return;
    // Such a package also looks in CUDA_HOME and conda, where the plan does not count on it.
    if (needs_.searches_itself && !decision.source.empty() && decision.real_path.empty() &&
        decision.path != decision.given_path) {
      const std::string via(subject::own_search);
      show({decision.user, decision.soname, decision.path, via});
      for (const std::string& path : decision.brings)
        show({decision.path, std::string(os::file_name(path)), path, via});
      return;
    }
    show({decision.user, decision.soname, decision.given_path, decision.given_by});
    if (check_secure_mode(decision)) return;
    if (decision.given_failure) check_given(decision);
    if (decision.given_path.empty()) check_absent(decision);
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
};

}  // namespace

std::optional<Error> check_subject(Examination& exam, const std::string& subject) {
  const Result<Needs> needs = subject::read_subject(exam.machine(), subject);
  if (!needs) return needs.error();
  exam.subject = Subject{subject, {}};
  SubjectCheck(exam, *needs).run();
  return std::nullopt;
}

}  // namespace softcu::doctor
