// Runs a command, and reports the libraries that it really asked for.
#include "base/quoting.hpp"
#include "catalog/file_names.hpp"
#include "doctor/decisions.hpp"
#include "doctor/requests.hpp"
#include "launch/subjects.hpp"
#include "os/audit.hpp"
#include "os/command.hpp"
#include "os/path.hpp"
#include "subject/bridges.hpp"
#include "subject/uses.hpp"

namespace softcu::doctor {
namespace {

using base::cat;
using catalog::Entry;
using subject::entry_of;

std::string soname_of(const Request& request) { return std::string(os::file_name(request.name)); }

class WatchCheck {
 public:
  WatchCheck(Examination& exam, const base::Strings& command, Requests requests)
      : exam_(exam), command_(command), requests_(std::move(requests)) {}

  void run() {
    std::vector<const Request*> unmet;
    for (const Request& request : requests_.all) {
      const Entry* entry = entry_of(soname_of(request));
      if (entry == nullptr) {
        check_other(request);
        continue;
      }
      exam_.subject->needs_driver |= entry->is(Entry::the_driver) && !is_compilers(request);
      if (!request.path.empty()) {
        show(exam_, {request.user, soname_of(request), request.path, by(request)});
        exam_.subject->add_file(request.path, weight());
      } else if (matters(request, *entry)) {
        unmet.push_back(&request);
      }
    }
    for (const Request* request : unmet) show(exam_, {request->user, soname_of(*request), "", ""});
    if (!unmet.empty()) check_unmet(unmet);
    for (const std::string& path : requests_.opened) check_file(path);
  }

 private:
  /// If the command succeeded, it could do without whatever it lacked, so nothing is an error.
  Severity weight() const {
    return exam_.subject->exit_code == 0 ? Severity::warning : Severity::error;
  }

  static std::string by(const Request& request) { return cat("for ", os::file_name(request.user)); }

  static bool is_compilers(const Request& request) {
    const Entry* user = entry_of(os::file_name(request.user));
    return user != nullptr && user->is(Entry::needs_no_driver);
  }

  bool is_linked(const Request& request) {
    return base::contains(exam_.loader().read(request.user).linkage.needed, request.name);
  }

  /// Whether a failed request is worth reporting. Many are not: programs try several names for one
  /// library, and NVIDIA's libraries try to open others that they can do without.
  bool matters(const Request& request, const Entry& entry) {
    const auto serves_instead = [&](const Request& other) {
      return other.process == request.process && !other.path.empty() &&
             entry_of(soname_of(other)) == &entry;
    };
    if (is_linked(request)) return true;
    if (std::any_of(requests_.all.begin(), requests_.all.end(), serves_instead)) return false;
    if (entry.is(Entry::in_driver)) return entry.is(Entry::the_driver) && !is_compilers(request);
    const Entry* user = entry_of(os::file_name(request.user));
    return user == nullptr || base::contains(catalog::all_named(user->companions), &entry);
  }

  void check_other(const Request& request) {
    if (!request.path.empty() || weight() != Severity::error || !is_linked(request)) return;
    exam_.add("dependency-missing", Severity::error,
              cat(os::file_name(request.user), " needs ", request.name, ", which was not found"),
              "");
  }

  /// Of the sonames that were tried for one library, the one with the best outcome in the plan.
  static const subject::Decision* best_for(const subject::Plan& plan, const Entry* entry) {
    const subject::Decision* best = nullptr;
    for (const subject::Decision& each : plan.decisions) {
      if (each.subject != each.soname || entry_of(each.soname) != entry) continue;
      const auto grade = [](const subject::Decision& decision) {
        return std::pair(decision.outcome,
                         catalog::parse_library_name(decision.soname).number.empty());
      };
      if (best == nullptr || grade(each) < grade(*best)) best = &each;
    }
    return best;
  }

  void check_unmet(const std::vector<const Request*>& unmet) {
    launch::Options options;
    options.program = os::find_program(command_[0]);
    for (const Request* request : unmet) base::add_once(options.subjects, soname_of(*request));
    const Result<launch::Subjects> subjects = launch::read_subjects(exam_.machine(), options);
    const subject::Plan plan =
        subjects ? make_plan(subjects->machine, subjects->needs, {true, exam_.basis().pinned_major})
                 : subject::Plan();
    std::vector<std::pair<const Request*, subject::Decision>> decided;
    Remedies remedies{"softcu run"};
    for (const Request* request : unmet) {
      const subject::Decision* best = best_for(plan, entry_of(soname_of(*request)));
      const auto is_it = [&](const auto& known) { return known.second.soname == best->soname; };
      if (best == nullptr || best->soname != soname_of(*request) ||
          std::any_of(decided.begin(), decided.end(), is_it))
        continue;
      decided.emplace_back(request, *best);
      remedies.command += cat(" --for ", best->soname);
    }
    remedies.command += " --";
    for (const std::string& word : command_) remedies.command += " " + base::shell_word(word);
    for (auto& [request, decision] : decided) {
      decision.subject = os::file_name(request->user);
      if (is_linked(*request)) decision.how = subject::Use::How::linked;
      // Programs often try libraries outside the toolkit, such as cuDNN, only in case they are
      // there.
      const Entry& entry = *entry_of(decision.soname);
      const bool is_extra =
          !is_linked(*request) && !entry.is(Entry::in_toolkit) && !entry.is(Entry::in_driver);
      const Severity severity =
          is_extra && exam_.subject->exit_code == 0 ? Severity::note : weight();
      if (decision.outcome != subject::Outcome::left_alone && !os::has_folder(request->name)) {
        report_unmet(exam_, decision, severity, remedies);
      } else {
        // No search path can help a program that names a path, or that sets its own.
        exam_
            .add("not-found", severity,
                 cat(decision.subject, " asked for ", request->name, ", and did not get it"),
                 decision.path.empty() ? without_variable(decision.failure.fix)
                                       : cat("point the program at ", decision.path))
            .hinders = severity != Severity::note;
      }
    }
  }

  /// The audit log does not show that a file failed to load for a missing symbol, so its imports
  /// are checked against the libraries that it got.
  void check_imports(const subject::Linkage& user) {
    const auto is_cudas = [](const std::string& soname) { return entry_of(soname) != nullptr; };
    if (std::none_of(user.needed.begin(), user.needed.end(), is_cudas)) return;
    for (const subject::Use& use : subject::read_binary(user).uses) {
      for (const subject::Link& link : exam_.subject->links) {
        if (use.how != subject::Use::How::linked || link.soname != use.soname || link.path.empty())
          continue;
        const std::string symbol = subject::missing_symbol(link.path, use.symbols);
        if (symbol.empty()) continue;
        const Candidate* given = exam_.candidate_at(*entry_of(link.soname), link.path);
        exam_
            .add("dependency-too-old", weight(),
                 cat(os::file_name(user.path), " got ", link.path, ", which is too old to have ",
                     symbol),
                 given != nullptr ? resolve::removal_advice(*given)
                                  : cat("update or remove ", link.path))
            .hinders = true;
      }
    }
  }

  void check_file(const std::string& path) {
    const subject::LoaderFile& file = exam_.loader().read(path);
    if (file.error != binary::ReadError::none) return;
    check_imports(file.linkage);
    add_kernels(exam_, file.linkage);
  }

  Examination& exam_;
  const base::Strings& command_;
  Requests requests_;
};

}  // namespace

std::optional<Error> check_watched(Examination& exam, const Extras& extras) {
  const std::string module = subject::own_file(exam.machine(), "watch.so");
  if (module.empty() && !os::is_windows)
    return Error{"this softcu lacks lib/softcu/watch.so", "install softcu again"};
  const os::AuditedRun run = os::run_audited(extras.watched, module, extras.keeps_stdout);
  if (!run.problem.empty())
    return Error{cat("cannot run ", extras.watched[0], ": ", run.problem), ""};
  exam.subject = Subject{extras.watched[0]};
  exam.subject->exit_code = run.exit_code;
  exam.subject->was_seen_whole = !run.log.empty() && run.log.size() < os::largest_audit_log;
  WatchCheck(exam, extras.watched, read_requests(run.log)).run();
  return std::nullopt;
}

}  // namespace softcu::doctor
