#include "doctor/examination.hpp"

#include <tuple>

#include "base/progress.hpp"
#include "catalog/file_names.hpp"
#include "discover/system.hpp"

namespace softcu::doctor {

void Subject::add_file(const std::string& path, Severity if_broken) {
  files.push_back({path, os::real_path(path), if_broken});
}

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
  base::Strings addresses = discover::gpu_addresses(machine());
  std::sort(addresses.begin(), addresses.end());
  for (const std::string& address : addresses) {
    if (std::string model = discover::read_gpu_model(machine(), address); !model.empty())
      gpus.push_back({std::move(model), discover::read_gpu_architecture(machine(), address)});
  }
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

const Candidate* Examination::loaders_driver() {
  return candidate_at(*catalog::named("cuda"), loader_.find(catalog::driver_file).path);
}

const UsedFile* Examination::use_of(const std::string& path) const {
  if (!subject) return nullptr;
  const std::string real = os::real_path(path);
  for (const UsedFile& file : subject->files) {
    if (!real.empty() && file.real_path == real) return &file;
  }
  return nullptr;
}

Trouble& Examination::merge(Trouble trouble) {
  for (Trouble& known : findings) {
    if (known.id != trouble.id ||
        (known.message != trouble.message && (trouble.fix.empty() || known.fix != trouble.fix)))
      continue;
    if (std::pair(trouble.severity, trouble.is_aside) < std::pair(known.severity, known.is_aside))
      known = std::move(trouble);
    return known;
  }
  return findings.emplace_back(std::move(trouble));
}

Trouble& Examination::add(std::string_view id, Severity severity, std::string message,
                          std::string fix) {
  return merge({{std::string(id), severity, std::move(message), std::move(fix)}});
}

Trouble& Examination::add_aside(std::string_view id, Severity severity, std::string message,
                                std::string fix) {
  return merge(
      {{std::string(id), subject ? Severity::note : severity, std::move(message), std::move(fix)},
       subject.has_value()});
}

Trouble& Examination::add_about(const std::string& path, std::string_view id, Severity severity,
                                std::string message, std::string fix) {
  const UsedFile* used = use_of(path);
  if (used == nullptr) return add_aside(id, severity, std::move(message), std::move(fix));
  if (!subject->uses_softcu) fix = without_variable(fix);
  Trouble& trouble =
      add(id, std::max(severity, used->if_broken), std::move(message), std::move(fix));
  trouble.hinders |= severity == Severity::error && used->if_broken == Severity::warning;
  return trouble;
}

Trouble& Examination::add_about_driver(std::string_view id, Severity severity, std::string message,
                                       std::string fix) {
  // A subject that shows no use of CUDA may still open the driver by a name that it builds.
  if (subject && subject->is_known_to_use_cuda() && !subject->needs_driver)
    return add_aside(id, severity, std::move(message), std::move(fix));
  Trouble& trouble = add(id, severity, std::move(message), std::move(fix));
  trouble.stops_every_program |= severity == Severity::error;
  return trouble;
}

bool Examination::has(std::string_view id) const {
  return std::any_of(findings.begin(), findings.end(),
                     [&](const Trouble& each) { return each.id == id && !each.is_aside; });
}

std::string release_advice(const catalog::Entry& entry, const base::Version& release) {
  const bool is_published =
      release.size() >= 2 && catalog::published_release(release) == release.first(2);
  return without_variable(resolve::install_advice(
      entry, release[0], is_published ? base::cat("==", release.first(2).text(), ".*") : ""));
}

std::string without_variable(const std::string& fix) {
  return fix.substr(0, fix.find(base::cat(resolve::or_set_a_variable, "SOFTCU_")));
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

std::optional<Error> run_checks(Examination& exam, const Options& options, const Extras& extras) {
  // The subject is checked first, since the severity of every other finding depends on whether it
  // concerns the subject.
  if (!extras.watched.empty()) {
    if (std::optional<Error> error = check_watched(exam, extras)) return error;
  } else if (!options.subject.empty()) {
    base::report_progress(base::cat("reading ", options.subject));
    if (std::optional<Error> error = check_subject(exam, options.subject)) return error;
  }
  base::report_progress("checking the driver and the libraries");
  check_driver(exam);
  check_devices(exam);
  check_libraries(exam);
  check_platform(exam);
  check_settings(exam);
  if (options.probes) run_probes(exam, options, extras.shows_all);
  check_gpus(exam);
  check_kernels(exam);
  base::sort_stably(exam.findings, [](const Trouble& first, const Trouble& second) {
    return std::tuple(first.severity, !first.stops_every_program, first.is_aside) <
           std::tuple(second.severity, !second.stops_every_program, second.is_aside);
  });
  return std::nullopt;
}

}  // namespace softcu::doctor
