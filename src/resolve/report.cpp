// The messages about a whole resolution: why it failed, and the text of `softcu explain`.
#include "resolve/messages.hpp"

#include "base/quoting.hpp"
#include "catalog/file_names.hpp"
#include "os/path.hpp"

namespace softcu::resolve {
namespace {

using base::cat;
using catalog::Entry;

std::string subject_of(const Considered& each) {
  const Candidate& candidate = *each.candidate;
  const bool is_about_file = candidate.rejection || candidate.entry->is(Entry::in_driver);
  if (!is_about_file) return describe(candidate);
  const bool shows_version = !candidate.rejection && !candidate.version.empty();
  return cat(candidate.path, " (", shows_version ? cat(candidate.version.text(), ", ") : "",
             candidate.source, ")");
}

const Considered* most_telling(const Resolution& resolution) {
  const Considered* best = nullptr;
  for (const Considered& each : resolution.considered) {
    if (best == nullptr || each.rejection.worst() > best->rejection.worst()) best = &each;
  }
  return best;
}

std::string line_for(const Candidate& candidate) {
  return cat(candidate.path, ": ", describe(candidate),
             candidate.cuda_major != 0 ? cat(", CUDA ", base::decimal(candidate.cuda_major)) : "",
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
    const Message message = message_of(*each->candidate, rejection);
    const bool is_no_copy = rejection.code <= Rejection::stub;
    resolution.cause = cat(is_no_copy ? cat("found no usable ", name, ": ") : "", subject_of(*each),
                           " ", message.text);
    if (!is_no_copy) resolution.fix = message.fix;
    if (rejection.worst() == Rejection::wrong_major && request.built_for == 0) {
      resolution.cause += cat(";\nCUDA ", base::decimal(resolution.cuda_major),
                              " is in use because ", resolution.major_reason);
      if (request.pinned_major == 0) {
        resolution.fix +=
            cat(", or set SOFTCU_CUDA_MAJOR=", base::decimal(each->candidate->cuda_major));
      }
    }
  }
  if (os::is_windows && entry.is(Entry::linux_only) && each == nullptr) {
    resolution.cause += ", since NVIDIA makes it only for Linux";
    resolution.fix = "run the program on Linux";
    return;
  }
  if (!override_path.empty()) {
    const std::string variable = catalog::override_variable(entry);
    if (each == nullptr) {
      resolution.cause =
          cat(variable, " names ", override_path, ", which ",
              os::is_absolute(override_path) ? cat("holds no ", name) : "is not an absolute path");
    }
    resolution.fix = cat("point ", variable, " at a usable copy, or unset it");
    return;
  }
  // The rest looks for a wheel that should have held the component. No wheel holds a driver, and
  // looking would read folders that a search for the driver otherwise never touches.
  if (entry.is(Entry::in_driver)) return;
  if (each == nullptr || each->rejection.worst() <= Rejection::stub ||
      each->rejection.worst() == Rejection::wrong_major) {
    const std::string wheel = index.listed_wheel(entry, resolution.cuda_major);
    if (!wheel.empty()) {
      resolution.cause = cat("pip lists ", wheel, ", but its ", name, " is gone or unusable");
      resolution.fix = reinstall_wheel(wheel);
    } else if (!index.warnings().empty()) {
      resolution.cause += cat(";\n", text_of(index.warnings().front()));
    }
  }
}

std::string outcome_text(const Resolution& resolution, const Considered& each) {
  if (each.candidate == resolution.choice) return "taken";
  if (!each.rejection) {
    return cat("passed over: it ",
               each.warning ? text_of(each.warning, false) : "is usable, but another is preferred");
  }
  const Message message = message_of(*each.candidate, each.rejection);
  // A wrong WSL or compatibility driver also breaks programs that do not use softcu, so its fix is
  // shown even if another copy was taken.
  const Rejection::Code code = each.rejection.code;
  const bool shows_fix = code >= Rejection::wsl_shadowed && code <= Rejection::compat_wrong_gpu;
  return cat("passed over: it ", base::replace_all(message.text, "\n", " "),
             shows_fix ? "; " + message.fix : "");
}

std::string explanation(const Resolution& resolution, const Request& request,
                        const discover::Warnings& ignored) {
  std::string text =
      cat(catalog::title(*request.entry), ": ",
          resolution.choice != nullptr ? resolution.choice->path : "none usable", "\n");
  if (resolution.cuda_major != 0) {
    text += cat("CUDA ", base::decimal(resolution.cuda_major), ", because ",
                resolution.major_reason, "\n");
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
  if (!ignored.empty() || !resolution.warnings.empty()) text += "\n";
  for (const std::string& warning : texts_of(ignored)) text += cat("note: ", warning, "\n");
  for (const std::string& warning : texts_of(resolution.warnings))
    text += cat("warning: ", warning, "\n");
  return text;
}

}  // namespace softcu::resolve
