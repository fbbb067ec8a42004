#include <softcu/doctor.hpp>

#include "doctor/render.hpp"
#include "load/search.hpp"
#include "os/child.hpp"

namespace softcu::doctor {

Result<Report> examine(const Options& options) { return examine(options, {}); }

Result<Report> examine(const Options& options, const Extras& extras) {
  const Result<resolve::Request> basis = loading::make_request("cuda", {});
  discover::Machine machine = loading::this_machine();
  // The doctor must outlive a driver that crashes, so only a probe may load one.
  machine.ask_driver = nullptr;
  discover::CandidateIndex index(std::move(machine));
  resolve::Resolver resolver(index);
  Examination exam(index, resolver, basis ? *basis : resolve::Request());
  if (!basis) exam.bad_pin = basis.error();
  exam.disabled = loading::why_disabled();

  Options allowed = options;
  allowed.timeout_seconds = std::max(options.timeout_seconds, 1);
  allowed.probes &= basis && !exam.disabled;
  if (std::optional<Error> error = run_checks(exam, allowed, extras)) return std::move(*error);
  return render(exam, os::host_name(), options.redact, extras.shows_all);
}

}  // namespace softcu::doctor
