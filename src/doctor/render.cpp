#include "doctor/render.hpp"

#include "base/json.hpp"
#include "base/quoting.hpp"
#include "discover/parts.hpp"
#include "doctor/redaction.hpp"
#include "doctor/verdict.hpp"
#include "os/platform.hpp"

namespace softcu::doctor {
namespace {

using base::cat;
using base::Json;
using base::padded;
using catalog::Entry;

/// Selects the components that the text lists, so that it fits a screen: the main library of each
/// family, and those headers and tools that compilers need.
bool is_shown(const Entry& entry) {
  if (entry.kind == catalog::Kind::library) {
    return !entry.is(Entry::in_driver) && entry.family.empty() && !entry.is(Entry::internal);
  }
  const bool is_headers = entry.kind == catalog::Kind::headers;
  return base::contains(
      base::split(is_headers ? "cudart cccl" : "libdevice cudadevrt nvcc ptxas", ' '), entry.name);
}

class Renderer {
 public:
  Renderer(Examination& exam, const std::string& host, bool redact, bool shows_all)
      : exam_(exam),
        verdict_(verdict_of(exam)),
        loaders_driver_(exam.loaders_driver()),
        shows_all_(shows_all || !exam.subject),
        host_(host),
        hide_(redact ? Redaction(exam.machine().environment, host) : Redaction()) {}

  Report report() const {
    Report result;
    for (const Finding& finding : exam_.findings) {
      result.findings.push_back({finding.id, finding.severity,
                                 hide_(base::replace_all(finding.message, "\n", " ")),
                                 hide_(finding.fix)});
    }
    result.text =
        base::printable(cat(verdict_text(), findings_text(result.findings), subject_text(), "\n",
                            machine_text(), components_text(), coverage_text()));
    result.json = json(result.findings).text();
    return result;
  }

 private:
  Json text(std::string_view value) const { return Json::string_or_null(hide_(value)); }

  std::string row(std::string_view name, std::string_view version, const std::string& rest) const {
    return cat(padded(name, 16), padded(version, 14), hide_(rest), "\n");
  }

  std::string machine_text() const {
    const Candidate* driver = exam_.chosen("cuda");
    const std::string runs =
        exam_.driver_cuda.empty() ? "" : ", runs CUDA " + exam_.driver_cuda.text();
    const std::string& module = exam_.index().module_version().text();
    std::string lines = driver != nullptr ? row("driver", driver->version.text(),
                                                cat(driver->path, " (", driver->source, ")", runs))
                                          : cat(padded("driver", 16), "none\n");
    if (loaders_driver_ != nullptr && loaders_driver_ != driver) {
      lines += row("loader's driver", loaders_driver_->version.text(),
                   cat(loaders_driver_->path, " (", loaders_driver_->source, ")"));
    }
    if (!os::is_windows && exam_.index().arm_platform() != discover::ArmPlatform::jetson) {
      lines += cat(padded("kernel module", 16), module.empty() ? "not loaded" : module, "\n");
    }
    for (const Gpu& gpu : exam_.gpus) {
      lines += row("GPU", gpu.architecture != 0 ? "sm_" + std::to_string(gpu.architecture) : "",
                   gpu.name);
    }
    return lines;
  }

  std::string components_text() const {
    std::string lines;
    for (const auto& [entry, resolution] : exam_.resolutions()) {
      const Candidate* choice = resolution.choice;
      if (choice != nullptr && shows_all_ && is_shown(*entry)) {
        lines += row(catalog::title(*entry), choice->version.text(),
                     cat(choice->path, " (", choice->source, ")"));
      }
    }
    return lines.empty() ? "" : "\n" + lines;
  }

  std::string coverage_text() const {
    base::Strings passed;
    for (const ProbeOutcome& probe : exam_.probes) {
      if (probe.passed) passed.push_back(probe.name);
    }
    std::string lines = "\n";
    if (!passed.empty()) lines += cat("probes passed: ", base::join(passed, ", "), "\n");
    for (const std::string& each : verdict_.not_checked) lines += cat("not checked: ", each, "\n");
    const auto is_aside = [](const Trouble& each) { return each.is_aside; };
    if (!shows_all_) {
      const bool hides = std::any_of(exam_.findings.begin(), exam_.findings.end(), is_aside);
      lines += cat("--all also shows the other components",
                   hides ? ", and what is wrong with them" : "", "\n");
    }
    return lines;
  }

  std::string verdict_text() const {
    return hide_(cat("verdict: ", verdict_.text, verdict_.command.empty() ? "" : ":\n  ",
                     verdict_.command, "\n"));
  }

  std::string subject_text() const {
    if (!exam_.subject || !exam_.subject->is_known_to_use_cuda()) return "";
    const Subject& subject = *exam_.subject;
    std::string lines = cat("\n", subject.name, subject.exit_code ? " asked for:\n" : " uses:\n");
    for (const subject::Link& link : subject.links) {
      lines += cat("  ", padded(link.soname, 28),
                   link.path.empty() ? "not found" : cat(link.path, " (", link.via, ")"), "\n");
    }
    if (!subject.kernels.empty())
      lines += cat("  ", padded("kernels", 28),
                   base::join(subject::targets_of(subject.kernels), " "), "\n");
    return hide_(lines);
  }

  std::string findings_text(const std::vector<Finding>& findings) const {
    std::string lines;
    for (std::size_t index = 0; index < findings.size(); ++index) {
      const Finding& finding = findings[index];
      if (exam_.findings[index].is_aside && !shows_all_) continue;
      lines += cat("\n", severity_name(finding.severity), ": ", finding.message, " [", finding.id,
                   "]\n");
      if (!finding.fix.empty()) lines += cat("  fix: ", finding.fix, "\n");
    }
    return lines;
  }

  Json components_json() const {
    std::vector<Json> components;
    for (const auto& [entry, resolution] : exam_.resolutions()) {
      const Candidate* choice = resolution.choice;
      if (choice == nullptr) continue;
      components.push_back(
          Json::object({{"name", Json::string(entry->name)},
                        {"kind", Json::string(catalog::kind_name(entry->kind))},
                        {"path", text(choice->path)},
                        {"version", Json::string_or_null(choice->version.text())},
                        {"cuda_major", Json::number_or_null(discover::built_for_major(*choice))},
                        {"source", text(choice->source)}}));
    }
    return Json::array(components);
  }

  Json subject_json() const {
    if (!exam_.subject) return Json::null();
    std::vector<Json> needs;
    for (const subject::Link& link : exam_.subject->links) {
      needs.push_back(
          Json::object({{"soname", Json::string(link.soname)},
                        {"needed_by", text(link.user)},
                        {"path", text(link.path)},
                        {"via", Json::string_or_null(link.path.empty() ? "" : link.via)}}));
    }
    const std::optional<int>& code = exam_.subject->exit_code;
    return Json::object(
        {{"name", text(exam_.subject->name)},
         {"needs", Json::array(needs)},
         {"kernels", Json::strings(subject::targets_of(exam_.subject->kernels))},
         {"exit_code", code ? Json::number(static_cast<unsigned>(*code)) : Json::null()}});
  }

  Json json(const std::vector<Finding>& findings) const {
    std::vector<Json> gpus;
    for (const Gpu& gpu : exam_.gpus) {
      gpus.push_back(Json::object({{"name", Json::string(gpu.name)},
                                   {"architecture", Json::number_or_null(gpu.architecture)}}));
    }
    std::vector<Json> probes;
    for (const ProbeOutcome& probe : exam_.probes) {
      probes.push_back(Json::object(
          {{"name", Json::string(probe.name)}, {"passed", Json::boolean(probe.passed)}}));
    }
    std::vector<Json> found;
    for (const Finding& finding : findings) {
      found.push_back(Json::object({{"id", Json::string(finding.id)},
                                    {"severity", Json::string(severity_name(finding.severity))},
                                    {"message", Json::string(finding.message)},
                                    {"fix", Json::string(finding.fix)}}));
    }
    const Candidate* driver = exam_.chosen("cuda");
    return Json::object(
        {{"schema", Json::number(schema)},
         {"host", text(host_)},
         {"driver", Json::string_or_null(driver != nullptr ? driver->version.text() : "")},
         {"driver_cuda", Json::string_or_null(exam_.driver_cuda.text())},
         {"kernel_module", Json::string_or_null(exam_.index().module_version().text())},
         {"gpus", Json::array(gpus)},
         {"components", components_json()},
         {"subject", subject_json()},
         {"probes", Json::array(probes)},
         {"findings", Json::array(found)},
         {"loaders_driver", text(loaders_driver_ != nullptr ? loaders_driver_->path : "")},
         {"verdict", Json::object({{"outcome", Json::string(verdict_.outcome)},
                                   {"text", text(verdict_.text)},
                                   {"command", text(verdict_.command)},
                                   {"not_checked", Json::strings(verdict_.not_checked)}})}});
  }

  const Examination& exam_;
  Verdict verdict_;
  const Candidate* loaders_driver_;
  bool shows_all_;
  const std::string& host_;
  Redaction hide_;
};

}  // namespace

std::string_view severity_name(Severity severity) {
  return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

Report render(Examination& exam, const std::string& host, bool redact, bool shows_all) {
  return Renderer(exam, host, redact, shows_all).report();
}

}  // namespace softcu::doctor
