// The one place where a plan is put into words.
#include "base/quoting.hpp"
#include "catalog/file_names.hpp"
#include "os/path.hpp"
#include "subject/plan.hpp"

namespace softcu::subject {
namespace {

using base::cat;
using Code = Failure::Code;

std::string cause_of(const Failure& failure) {
  const std::string no_bridge =
      cat("but there is only ", failure.other, ", and no bridge to it is safe: ");
  switch (failure.code) {
    case Code::no_driver:
      return "and there is no usable driver";
    case Code::other_major:
      return cat("but there is only ", failure.other, ", in ", failure.detail);
    case Code::bridges_off:
      return cat("but there is only ", failure.other, ", and bridges are switched off");
    case Code::unusable:
    case Code::lacks_symbol:
      return cat("but ", failure.path, " ", describe_flaw(failure));
    case Code::unknown_symbol:
      return cat(no_bridge, "softcu does not know ", failure.symbol);
    case Code::changed_symbol:
      return cat(no_bridge, failure.symbol, " has changed",
                 failure.detail.empty() ? "" : cat(" (", failure.detail, ")"));
    case Code::missing_symbol:
      return cat(no_bridge, "that library has no ", failure.symbol);
    case Code::foreign_struct:
      return cat(no_bridge, failure.symbol, " hands it a ", failure.detail,
                 ", whose layout has changed");
    case Code::not_provided:
      return cat("which lies in ", failure.detail, ", where the dynamic loader does not look");
    case Code::would_displace:
      return cat("but providing ", failure.other, " would change what ", failure.detail, " loads");
    default:
      return "which is not on this machine";
  }
}

}  // namespace

std::string describe_need(const Decision& decision) {
  const int major = catalog::major_of(catalog::parse_library_name(decision.soname));
  const char* verb = decision.how == Use::How::opened  ? " opens "
                     : decision.how == Use::How::parts ? " opens the parts of "
                                                       : " needs ";
  return cat(decision.subject == decision.soname ? decision.user : decision.subject, verb,
             decision.soname, major != 0 ? cat(" (CUDA ", base::decimal(major), ")") : "");
}

std::string describe_flaw(const Failure& failure) {
  return failure.code == Code::lacks_symbol ? cat("is too old to have ", failure.symbol)
                                            : failure.detail;
}

std::string describe(const Decision& decision) {
  const std::string need = describe_need(decision);
  switch (decision.outcome) {
    case Outcome::left_alone:
      return cat(need, ", and gets ", decision.path, " through ", decision.source);
    case Outcome::real_copy:
      return cat(need, ", and is given ", decision.path, " (", decision.source, ")");
    case Outcome::bridge:
      return cat(need, ", and is given a bridge to ", decision.real_name);
    default:
      return cat(need, ", ", cause_of(decision.failure));
  }
}

Error explain(const Decision& decision) {
  const Failure& failure = decision.failure;
  std::string fix = failure.fix;
  if (failure.code == Code::would_displace) {
    fix = cat("if they are not used together, name only the one: softcu run --for ",
              base::shell_word(decision.subject));
  } else if (failure.code == Code::not_provided) {
    fix = cat("put ", os::parent(failure.path), " on ", os::library_path_variable);
  }
  return {describe(decision), fix};
}

}  // namespace softcu::subject
