#include "resolve/rejection.hpp"

#include "base/quoting.hpp"
#include "os/path.hpp"

namespace softcu::resolve {
namespace {

using base::cat;
using catalog::Entry;
using discover::Flaw;
using discover::Tier;

constexpr const char* driver_advice =
    os::is_windows
        ? "install NVIDIA's driver"
        : "install NVIDIA's driver; start a container with its GPU flags (docker run --gpus all)";

}  // namespace

std::string major_text(int major) { return base::decimal(major); }

std::string describe(const Candidate& candidate) {
  const std::string& version = candidate.version.text();
  return cat(catalog::title(*candidate.entry), version.empty() ? "" : " ", version, " (",
             candidate.source, ")");
}

std::string whereabouts(const Candidate& candidate) {
  const bool is_folder = candidate.entry->kind == catalog::Kind::headers;
  return cat(is_folder ? candidate.path : os::parent(candidate.path), " (", candidate.source, ")");
}

std::string install_advice(const Entry& entry, int major) {
  if (entry.is(Entry::in_driver)) return driver_advice;
  if (const std::string_view advice = catalog::stack_of(entry).install_advice; !advice.empty())
    return std::string(advice);
  const std::string wheel =
      catalog::wheel_name(entry, major != 0 ? major : catalog::newest_major());
  const std::string by_hand = cat("set ", catalog::override_variable(entry), " to a copy");
  if (!wheel.empty()) return cat("pip install ", wheel, ", or ", by_hand);
  return cat("install NVIDIA's package ", entry.package, ", or ", by_hand);
}

std::string removal_advice(const Candidate& candidate) {
  const discover::SearchDir& dir = *candidate.dir;
  if (dir.tier == Tier::library_path || dir.tier == Tier::softcu_path) {
    return cat("remove ", dir.folder, " from ", dir.via);
  }
  if (dir.tier == Tier::override_variable || dir.tier == Tier::cuda_variable) {
    return cat("change or unset ", dir.via);
  }
  if (!candidate.wheel.empty())
    return cat("pip install --upgrade ", base::shell_word(candidate.wheel));
  return cat("update or remove ", candidate.path);
}

std::string reinstall_wheel(const std::string& name, const base::Version& version) {
  return cat("pip install --force-reinstall --no-deps ",
             base::shell_word(cat(name, "==", version.text())));
}

std::string reinstall_advice(const Candidate& candidate) {
  if (candidate.flaw == Flaw::mislabelled) {
    return cat("delete ", candidate.path, "; a ", os::is_windows ? "new name" : "link",
               " cannot turn one library into another");
  }
  if (candidate.entry->is(Entry::in_driver)) return cat("re", driver_advice);
  if (candidate.wheel.empty()) return cat("reinstall the package that holds ", candidate.path);
  if (catalog::stack_of(*candidate.entry).is_self_contained)
    return cat("reinstall the wheel ", candidate.wheel);
  return reinstall_wheel(candidate.wheel, candidate.version);
}

Rejection clash_rejection(const Candidate& loaded) {
  return {Reason::at_odds,
          cat("cannot join ", loaded.entry->name, " ", loaded.version.text(),
              ", which is loaded from ", whereabouts(loaded)),
          removal_advice(loaded)};
}

bool is_within(std::string_view soname, base::Range numbers) {
  const std::optional<int> number = catalog::abi_number(catalog::parse_library_name(soname));
  return !number || numbers.contains(*number);
}

Rejection soname_rejection(const Candidate& candidate, base::Range numbers) {
  if (candidate.flaw != Flaw::none || is_within(candidate.soname, numbers)) return {};
  const std::string wanted =
      cat(major_text(numbers.first), numbers.last == numbers.first ? ""
                                     : numbers.last == base::Range::unbounded
                                         ? " or later"
                                         : " to " + major_text(numbers.last));
  return {Reason::wrong_soname,
          cat("is ", candidate.soname, ", but the ABI number must be ", wanted),
          cat("install ", candidate.entry->name, " ", wanted)};
}

Rejection version_rejection(const Candidate& candidate, const base::Version& minimum) {
  const base::Version& version = candidate.version;
  if (minimum.empty() || !(version < minimum)) return {};
  const bool is_unsure = version.agrees_with(minimum);
  return {Reason::too_old,
          cat(is_unsure ? "is not known to be " : "is older than ", minimum.text(),
              is_unsure ? " or newer" : "", ", which was asked for"),
          cat("install ", candidate.entry->name, " ", minimum.text(),
              " or newer: ", install_advice(*candidate.entry, candidate.cuda_major))};
}

Rejection flaw_rejection(const Candidate& candidate) {
  const std::string install = install_advice(*candidate.entry, candidate.cuda_major);
  switch (candidate.flaw) {
    case Flaw::none:
      return {};
    case Flaw::wrong_processor:
      return {Reason::wrong_processor, candidate.flaw_text, install};
    case Flaw::stub:
      return {Reason::stub, candidate.flaw_text, install};
    case Flaw::unloadable:
      return {Reason::dependency_missing, candidate.flaw_text,
              cat("install what it lacks, or ", reinstall_advice(candidate))};
    default:
      return {Reason::damaged, candidate.flaw_text, reinstall_advice(candidate)};
  }
}

}  // namespace softcu::resolve
