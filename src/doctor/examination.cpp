#include "doctor/examination.hpp"

namespace softcu::doctor {

Examination::Examination(discover::CandidateIndex& index, resolve::Resolver& resolver,
                         resolve::Request basis)
    : index_(index), resolver_(resolver), basis_(std::move(basis)), loader_(index.machine()) {
  resolve::Request request = basis_;
  request.judge_all = true;
  for (const catalog::Entry& entry : catalog::entries()) {
    request.entry = &entry;
    if (!index.candidates(entry).empty() || !index.override_of(entry).empty()) {
      resolutions_.emplace_back(&entry, resolver.resolve(request));
    }
  }
  driver_cuda = catalog::cuda_of_driver(resolver.driver().version());
  for (std::string& model : index.gpu_models()) gpus.push_back({std::move(model), 0});
}

const Resolution& Examination::resolution_of(std::string_view name, bool headers) const {
  const catalog::Entry* wanted = headers ? catalog::lookup(name, true) : catalog::named(name);
  for (const auto& [entry, resolution] : resolutions_) {
    if (entry == wanted) return resolution;
  }
  return nothing_;
}

const Candidate* Examination::candidate_at(const catalog::Entry& entry,
                                           const std::string& path) const {
  const os::FileStatus status = os::status(path);
  const Candidate* found = nullptr;
  for (const Candidate* candidate : index_.candidates(entry)) {
    if (candidate->path == path) return candidate;
    if (found == nullptr && status.kind == os::FileStatus::Kind::file && candidate->id == status.id)
      found = candidate;
  }
  return found;
}

void Examination::add(std::string_view id, Severity severity, std::string message,
                      std::string fix) {
  for (Finding& known : findings) {
    if (known.id != id || (known.message != message && (fix.empty() || known.fix != fix))) continue;
    if (severity < known.severity) known = {known.id, severity, std::move(message), std::move(fix)};
    return;
  }
  findings.push_back({std::string(id), severity, std::move(message), std::move(fix)});
}

bool Examination::has(std::string_view id) const {
  return std::any_of(findings.begin(), findings.end(),
                     [&](const Finding& finding) { return finding.id == id; });
}

std::string_view finding_id(const Rejection& rejection) {
  if (rejection.is_damage()) return "damaged-file";
  switch (rejection.worst()) {
    case Rejection::stub:
      return "stub-library";
    case Rejection::driver_too_old:
      return "driver-too-old";
    case Rejection::wsl_shadowed:
      return "wsl-driver-shadowed";
    case Rejection::compat_too_old:
    case Rejection::compat_wrong_branch:
    case Rejection::compat_wrong_gpu:
      return "compat-driver";
    case Rejection::module_mismatch:
      return "driver-module-mismatch";
    case Rejection::no_consistent_set:
    case Rejection::foreign_part:
    case Rejection::clashes:
      return "shadowed";
    case Rejection::companion_missing:
    case Rejection::companion_rejected:
      return "companion-missing";
    case Rejection::unloadable:
    case Rejection::dependency_missing:
    case Rejection::dependency_rejected:
      return "dependency-missing";
    case Rejection::dependency_too_old:
      return "dependency-too-old";
    default:
      return "";
  }
}

std::optional<Error> run_checks(Examination& exam, const Options& options) {
  if (!options.subject.empty()) {
    if (std::optional<Error> error = check_subject(exam, options.subject)) return error;
  }
  check_driver(exam);
  check_libraries(exam);
  check_platform(exam);
  check_settings(exam);
  if (options.probes) run_probes(exam, options);
  check_gpus(exam);
  base::sort_stably(exam.findings, [](const Finding& first, const Finding& second) {
    return first.severity < second.severity;
  });
  return std::nullopt;
}

}  // namespace softcu::doctor
