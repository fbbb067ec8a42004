#include "doctor/weights.hpp"

#include "catalog/file_names.hpp"
#include "doctor/package.hpp"
#include "subject/uses.hpp"

namespace softcu::doctor {

using catalog::Entry;
using subject::Binary;
using subject::Decision;
using subject::Use;

Weights::Weights(const subject::Needs& needs, const subject::Plan& plan, subject::Loader& loader)
    : needs_(needs), requirements_(requirements_of(needs, false)) {
  choose_build(plan);
  find_core(plan, loader);
}

void Weights::choose_build(const subject::Plan& plan) {
  for (const Decision& decision : plan.decisions) {
    for (const Binary& binary : needs_.binaries) {
      if (binary.linkage.path == decision.user && !binary.build.empty()) build_ = binary.build;
    }
  }
}

void Weights::find_core(const subject::Plan& plan, subject::Loader& loader) {
  const Binary* largest = nullptr;
  for (const Binary& binary : needs_.binaries) {
    if (!binary.uses.empty() && is_in_use(binary) &&
        (largest == nullptr || binary.size > largest->size))
      largest = &binary;
  }
  base::Strings next = largest != nullptr ? largest->linkage.needed : base::Strings();
  const auto add = [&](const base::Strings& more) {
    next.insert(next.end(), more.begin(), more.end());
  };
  for (const Decision& decision : plan.decisions) {
    if (decision.how == Use::How::opened && decision.is_essential && !decision.is_implied)
      next.push_back(decision.soname);
  }
  while (!next.empty()) {
    const std::string soname = std::move(next.back());
    next.pop_back();
    if (!core_.insert(soname).second) continue;
    for (const Binary& binary : needs_.binaries) {
      if (binary.linkage.soname == soname) add(binary.linkage.needed);
    }
    for (const Decision& decision : plan.decisions) {
      if (decision.soname == soname && !decision.path.empty())
        add(loader.read(decision.path).linkage.needed);
    }
  }
}

bool Weights::is_required(const Entry& entry) const {
  return std::any_of(requirements_.begin(), requirements_.end(),
                     [&](const auto& each) { return is_wheel_of(each, entry); });
}

Severity Weights::severity_of(const Decision& decision) const {
  const Entry* entry = subject::entry_of(decision.soname);
  // A driver that merely lacks a function stops only the files that import it.
  if (decision.soname == catalog::driver_file && decision.given_failure.symbol.empty())
    return Severity::error;
  if (entry == nullptr || (decision.is_implied && entry->is(Entry::optional_part)))
    return decision.is_essential ? Severity::warning : Severity::note;
  if (decision.how == Use::How::linked) {
    if (!is_package() || is_core(decision.soname)) return Severity::error;
    // A package that searches for CUDA itself is assumed to compile all its kernels with NVRTC.
    if (needs_.searches_itself && entry->is(Entry::emits_ptx)) return Severity::error;
    if (entry->is(Entry::the_driver)) return Severity::warning;
  } else if (decision.is_essential && (is_package() || decision.how != Use::How::delayed)) {
    return Severity::error;
  }
  return decision.is_essential || (!entry->is(Entry::in_driver) && is_required(*entry))
             ? Severity::warning
             : Severity::note;
}

}  // namespace softcu::doctor
