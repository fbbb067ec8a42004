#include <softcu/doctor.hpp>

#include "doctor/render.hpp"
#include "load/search.hpp"
#include "os/child.hpp"

namespace softcu::doctor {

Result<Report> examine(const Options& options) {
  const Result<resolve::Request> basis = loading::make_request("cuda", {});
  discover::Machine machine = loading::this_machine();
  // The doctor must outlive a driver that crashes, so only a probe may load one.
  machine.ask_driver = nullptr;
  discover::CandidateIndex index(std::move(machine));
  resolve::Resolver resolver(index);
  Examination exam(index, resolver, basis ? *basis : resolve::Request());
  if (!basis)
    exam.add("bad-variable", Severity::error, basis.error().cause, "unset SOFTCU_CUDA_MAJOR");

  Options allowed = options;
  allowed.timeout_seconds = std::max(options.timeout_seconds, 1);
  if (const std::optional<Error> disabled = loading::why_disabled()) {
    exam.add("bad-variable", Severity::warning,
             disabled->cause + ", so programs get none of the above", disabled->fix);
  }
  allowed.probes &= basis && !loading::why_disabled();
  if (std::optional<Error> error = run_checks(exam, allowed)) return std::move(*error);
  return render(exam, os::host_name(), options.redact);
}

}  // namespace softcu::doctor
