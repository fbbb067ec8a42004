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
  discover::Survey survey(std::move(machine));
  resolve::Resolver resolver(survey);
  Examination exam(survey, resolver, basis ? *basis : resolve::Request());
  if (!basis)
    exam.add("bad-variable", Severity::error, basis.error().cause, "unset SOFTCU_CUDA_MAJOR");

  Options allowed = options;
  allowed.timeout_seconds = std::max(options.timeout_seconds, 1);
  if (const std::optional<Error> refusal = loading::refusal()) {
    exam.add("bad-variable", Severity::warning,
             refusal->cause + ", so programs get none of the above", refusal->fix);
  }
  allowed.probes &= basis && !loading::refusal();
  if (std::optional<Error> error = run_checks(exam, allowed)) return std::move(*error);
  return render(exam, os::host_name(), options.redact);
}

}  // namespace softcu::doctor
