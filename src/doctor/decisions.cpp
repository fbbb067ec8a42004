#include "doctor/decisions.hpp"

#include "base/quoting.hpp"
#include "catalog/file_names.hpp"
#include "os/path.hpp"
#include "subject/uses.hpp"

namespace softcu::doctor {
namespace {

using base::cat;
using subject::Decision;
using subject::Failure;
using subject::Outcome;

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
      return finding_id_for_subject(failure.rejection);
    default:
      return "major-mismatch";
  }
}

std::string install_fix(const Decision& decision, const Remedies& remedies) {
  const Failure& failure = decision.failure;
  if (failure.code == Failure::Code::not_provided) return library_path_advice(failure.path);
  std::string fix = without_variable(explain(decision).fix);
  for (const subject::Requirement& each : remedies.requirements) {
    if (each.name != failure.wheel || each.versions.empty()) continue;
    fix = cat("pip install ", base::shell_word(each.name + each.versions));
    break;
  }
  // A bad copy that the dynamic loader finds today may also hide the new wheel.
  const bool needs_more = base::starts_with(fix, "pip install ") &&
                          (!remedies.finds_wheels || !decision.given_path.empty());
  return needs_more ? cat(fix, " && ", remedies.command) : fix;
}

Trouble& report_given(Examination& exam, const Decision& decision, Severity severity,
                      const Remedies& remedies) {
  const Failure& failure = decision.given_failure;
  const std::string flaw = describe_flaw(failure);
  std::string fix = without_variable(failure.fix);
  if (failure.needs_another_copy() && decision.outcome == Outcome::bridge) {
    fix = remedies.command;
  } else if (failure.needs_another_copy() && decision.outcome == Outcome::nothing &&
             decision.failure.fix != failure.fix) {
    fix = install_fix(decision, remedies);
  }
  if (failure.rejection == Rejection::driver_too_old) {
    const bool is_toolkits = catalog::major_of(catalog::parse_library_name(decision.soname)) != 0;
    return exam.add("driver-too-old", severity,
                    cat(is_toolkits ? exam.subject->name : failure.path, " ", flaw),
                    decision.is_provided() ? cat(remedies.command, ", or ", fix) : fix);
  }
  return exam.add(id_of(failure), severity,
                  cat(decision.subject, " gets ", failure.path, " through ", decision.given_by,
                      ", which ", flaw),
                  fix);
}

Trouble& report_absent(Examination& exam, const Decision& decision, Severity severity,
                       const Remedies& remedies) {
  const std::string need = describe_need(decision);
  if (decision.outcome == Outcome::real_copy) {
    return exam.add(
        "not-on-linker-path", severity,
        cat(need, ", which lies in ", os::parent(decision.path), " (", decision.source,
            "), where the dynamic loader does not ",
            os::file_name(decision.path) == decision.soname ? "look" : "find it by that name"),
        remedies.command);
  }
  if (decision.outcome == Outcome::bridge) {
    return exam.add("major-mismatch", severity,
                    cat(need, ", but this machine has only ", decision.real_name,
                        "; softcu can bridge to that"),
                    remedies.command);
  }
  return exam.add(id_of(decision.failure), severity, describe(decision),
                  install_fix(decision, remedies));
}

}  // namespace

std::string_view finding_id_for_subject(const Rejection& rejection) {
  const std::string_view id = finding_id(rejection);
  return id.empty() ? "major-mismatch" : id;
}

void report_unmet(Examination& exam, const Decision& decision, Severity severity,
                  const Remedies& remedies) {
  // A missing driver is left to check_driver, which can say more about the cause.
  if (decision.soname == catalog::driver_file && exam.chosen("cuda") == nullptr) return;
  Trouble& trouble = decision.given_failure ? report_given(exam, decision, severity, remedies)
                                            : report_absent(exam, decision, severity, remedies);
  if (trouble.severity != severity) return;
  trouble.hinders = severity == Severity::warning;
  // The loader tries an RPATH before the folder that `run` adds.
  const bool is_outranked = !exam.subject->is_package && decision.given_by == "RPATH";
  const bool is_cured = decision.is_provided() && !is_outranked && !exam.disabled && !exam.bad_pin;
  trouble.cure = is_cured                                               ? remedies.command
                 : decision.failure.code == Failure::Code::not_provided ? trouble.fix
                                                                        : "";
}

void add_kernels(Examination& exam, const subject::Linkage& binary) {
  const std::string_view name = os::file_name(binary.path);
  if (subject::entry_of(name) != nullptr || !subject::original_soname(name).empty()) return;
  for (binary::FatBinary& each : subject::read_kernels(binary.path))
    exam.subject->kernels.push_back(std::move(each));
}

void show(Examination& exam, const subject::Link& link) {
  std::vector<subject::Link>& shown = exam.subject->links;
  const auto is_it = [&](const subject::Link& each) { return each.soname == link.soname; };
  if (std::none_of(shown.begin(), shown.end(), is_it)) shown.push_back(link);
}

}  // namespace softcu::doctor
