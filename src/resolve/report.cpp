#include "resolve/report.hpp"

#include "base/quoting.hpp"
#include "catalog/file_names.hpp"
#include "os/path.hpp"

namespace softcu::resolve {
namespace {

using base::cat;
using catalog::Entry;

std::string subject_of(const Considered& each) {
  const Candidate& candidate = *each.candidate;
  const bool is_about_file =
      candidate.flaw != discover::Flaw::none || candidate.entry->is(Entry::in_driver);
  if (!is_about_file) return describe(candidate);
  const bool shows_version = candidate.flaw == discover::Flaw::none && !candidate.version.empty();
  return cat(candidate.path, " (", shows_version ? cat(candidate.version.text(), ", ") : "",
             candidate.source, ")");
}

const Considered* most_telling(const Resolution& resolution) {
  const Considered* best = nullptr;
  for (const Considered& each : resolution.considered) {
    if (best == nullptr || each.rejection.reason > best->rejection.reason) best = &each;
  }
  return best;
}

std::string line_for(const Candidate& candidate) {
  return cat(candidate.path, ": ", describe(candidate),
             candidate.cuda_major != 0 ? cat(", CUDA ", major_text(candidate.cuda_major)) : "",
             candidate.loaded ? ", loaded" : "");
}

}  // namespace

void state_failure(discover::CandidateIndex& index, DriverRules& driver, const Request& request,
                   Resolution& resolution) {
  const Entry& entry = *request.entry;
  const std::string name = entry.is(Entry::the_driver)
                               ? cat("NVIDIA driver (", catalog::driver_file, ")")
                               : catalog::title(entry);
  const std::string override_path = index.override_of(entry);
  const Considered* each = most_telling(resolution);
  int major = resolution.cuda_major;
  if (!entry.is(Entry::in_driver) && !catalog::stack_of(entry).is_self_contained &&
      !driver.runs(major != 0 ? major : catalog::newest_major())) {
    major = std::max(driver.cuda_version()[0], catalog::oldest_major());
  }
  resolution.cause = cat("found no ", name);
  resolution.fix = install_advice(entry, major);

  if (each != nullptr) {
    const Rejection& rejection = each->rejection;
    resolution.cause =
        cat(rejection.reason <= Reason::stub ? cat("found no usable ", name, ": ") : "",
            subject_of(*each), " ", rejection.text);
    if (rejection.reason > Reason::stub) resolution.fix = rejection.fix;
    if (rejection.reason == Reason::wrong_major && request.built_for == 0) {
      resolution.cause += cat(";\nCUDA ", major_text(resolution.cuda_major), " is in use because ",
                              resolution.major_reason);
      if (request.pinned_major == 0) {
        resolution.fix +=
            cat(", or set SOFTCU_CUDA_MAJOR=", major_text(each->candidate->cuda_major));
      }
    }
  }
  if (!override_path.empty()) {
    const std::string variable = catalog::override_variable(entry);
    if (each == nullptr) {
      resolution.cause =
          cat(variable, " names ", override_path, ", which ",
              os::is_absolute(override_path) ? cat("holds no ", name) : "is not an absolute path");
    }
    resolution.fix = cat("point ", variable, " at a usable copy, or unset it");
  } else if (each == nullptr || each->rejection.reason <= Reason::stub ||
             each->rejection.reason == Reason::wrong_major) {
    const std::string wheel = index.listed_wheel(entry, resolution.cuda_major);
    if (!wheel.empty()) {
      resolution.cause = cat("pip lists ", wheel, ", but its ", name, " is gone or unusable");
      resolution.fix = cat("pip install --force-reinstall --no-deps ", base::shell_word(wheel));
    } else if (!index.warnings().empty()) {
      resolution.cause += cat(";\n", index.warnings().front());
    }
  }
}

std::string outcome_text(const Resolution& resolution, const Considered& each) {
  if (each.candidate == resolution.choice) return "taken";
  if (!each.rejection) return "passed over: it is usable, but another is preferred";
  const Rejection& rejection = each.rejection;
  // These two leave a file on the machine that trips every other program up.
  const bool shows_fix =
      rejection.reason == Reason::wsl_shadowed || rejection.reason == Reason::compat_driver;
  return cat("passed over: it ", base::replace_all(rejection.text, "\n", " "),
             shows_fix ? "; " + rejection.fix : "");
}

std::string explanation(const Resolution& resolution, const Request& request,
                        const base::Strings& warnings) {
  std::string text =
      cat(catalog::title(*request.entry), ": ",
          resolution.choice != nullptr ? resolution.choice->path : "none usable", "\n");
  if (resolution.cuda_major != 0) {
    text += cat("CUDA ", major_text(resolution.cuda_major), ", because ", resolution.major_reason,
                "\n");
  }
  if (!resolution.considered.empty()) text += "\ncandidates:\n";
  for (const Considered& each : resolution.considered) {
    text += cat("  ", line_for(*each.candidate), "\n    ", outcome_text(resolution, each), "\n");
  }
  std::string others;
  for (const Candidate* member : resolution.libraries()) {
    if (member != resolution.choice) others += cat("  ", line_for(*member), "\n");
  }
  if (!others.empty()) text += cat("\nloaded with it:\n", others);
  if (!warnings.empty() || !resolution.warnings.empty()) text += "\n";
  for (const std::string& warning : warnings) text += cat("note: ", warning, "\n");
  for (const std::string& warning : resolution.warnings) text += cat("warning: ", warning, "\n");
  return text;
}

}  // namespace softcu::resolve
