#include "launch/launch.hpp"

#include "base/quoting.hpp"
#include "launch/link_folder.hpp"
#include "launch/path_folders.hpp"
#include "launch/subjects.hpp"
#include "load/search.hpp"
#include "os/path.hpp"
#include "subject/process.hpp"

namespace softcu::launch {
namespace {

using base::cat;
using subject::Decision;
using subject::Needs;
using subject::Outcome;
using Code = subject::Failure::Code;

const Needs& needs_of(const Subjects& subjects, const Decision& decision) {
  return *std::find_if(subjects.needs.begin(), subjects.needs.end(),
                       [&](const Needs& needs) { return needs.name == decision.subject; });
}

/// Turns the plan's decisions into notes on bridges and warnings on unmet needs. A package that is
/// merely installed may never be imported, so it gets a warning only if softcu could have met its
/// need, but did not because that would change what another package loads.
void report(const Subjects& subjects, const subject::Plan& plan, Environment& result) {
  for (Decision decision : plan.decisions) {
    const Needs& needs = needs_of(subjects, decision);
    if (&needs == subjects.program()) decision.subject = "the program";
    if (decision.outcome == Outcome::bridge) result.bridges.push_back(describe(decision));
    if (decision.outcome != Outcome::nothing || !decision.is_essential) continue;
    if (needs.is_incidental && decision.failure.code != Code::would_displace) continue;
    const Error error = explain(decision);
    result.warnings.push_back(error.fix.empty() ? error.cause
                                                : cat(error.cause, "\nfix: ", error.fix));
  }
}

/// Simulates the dynamic loader with the new search path, and warns if the program or package would
/// still not get the file that the plan chose, for example because its RPATH is searched first.
void check(const discover::Machine& machine, const Needs& needs, const subject::Plan& plan,
           const std::string& library_path, base::Strings& warnings) {
  subject::Loader loader(machine);
  loader.set_library_path(library_path);
  subject::Process process(loader);
  const bool is_program = needs.kind == Needs::Kind::program;
  is_program ? process.start(needs.roots[0]) : process.join(machine.executable, {});
  for (const Decision& decision : plan.decisions) {
    if (decision.subject != needs.name || !decision.is_provided()) continue;
    if (process.is_secure()) {
      return warnings.push_back(
          cat(needs.name, " is set-uid or has file capabilities, so the loader ignores ",
              os::library_path_variable, "\nfix: list ", os::parent(decision.path),
              " in /etc/ld.so.conf, and run ldconfig"));
    }
    if (os::is_windows && needs.kind == Needs::Kind::package &&
        decision.how == subject::Use::How::linked) {
      warnings.push_back(cat(needs.name, " links ", decision.soname,
                             ", and Python does not look for that on PATH\nfix: softcu fix ",
                             base::shell_word(needs.name)));
    }
    const subject::Link link = process.find(decision.user, decision.soname);
    if (link.path.empty() || os::status(link.path).id == os::status(decision.path).id) continue;
    warnings.push_back(cat(needs.name, " gets ", link.path, " through ", link.via,
                           ", which outranks softcu's ", decision.path));
  }
}

Result<os::Environment::Variables> variables_for(const discover::Machine& machine,
                                                 const subject::Plan& plan,
                                                 base::Strings& warnings) {
  if constexpr (os::is_windows) {
    if (plan.files.empty()) return os::Environment::Variables();
    return os::Environment::Variables{
        {os::library_path_variable, path_with_folders(plan.files, warnings)}};
  } else {
    return variables_with_links(machine, plan.files);
  }
}

}  // namespace

Result<Environment> prepare(const Options& options) {
  Query query;
  query.cuda_major = options.cuda_major;
  const Result<resolve::Request> basis = loading::make_request("cuda", query);
  if (!basis) return basis.error();
  if (const std::optional<Error> disabled = loading::why_disabled())
    return Environment{{}, {}, {disabled->cause}};

  const Result<Subjects> subjects = read_subjects(loading::this_machine(), options);
  if (!subjects) return subjects.error();
  const discover::Machine& machine = subjects->machine;
  const subject::Plan plan =
      make_plan(machine, subjects->needs, {options.allows_bridges, basis->pinned_major, true});

  Environment result{{}, {}, subjects->warnings};
  report(*subjects, plan, result);
  if (plan.files.empty() && plan.decisions.empty()) {
    result.warnings.emplace_back("found no usable CUDA library to hand over");
  }
  const auto variables = variables_for(machine, plan, result.warnings);
  if (!variables) return variables.error();
  result.variables = *variables;
  for (const auto& [name, value] : result.variables) {
    if (name != os::library_path_variable) continue;
    for (const Needs& needs : subjects->needs) {
      if (!needs.is_incidental) check(machine, needs, plan, value, result.warnings);
    }
  }
  return result;
}

}  // namespace softcu::launch
