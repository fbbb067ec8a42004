// The problem. A library links to others by soname, and opens its companions by name. A machine may
// have many copies of each, and the first in the search order need not work: cuSPARSE 12.5 fails
// with the nvJitLink of 12.1, and cuBLAS with another release's cuBLASLt. We want one copy for each
// need, such that each suits the library that needs it and no two clash in one process. The choices
// depend on each other, since two libraries that need one soname must share a copy.
//
// The approach has three parts.
//
// 1. `assess` decides what holds for a candidate whatever else is chosen: whether it can be used at
//    all, and for each of its needs the options that suit it, best first. It recurses into those
//    options, and keeps each answer. A need with no option rejects the candidate, and nearly every
//    message that a user sees comes from here.
// 2. `satisfy` searches depth first. It takes a pending need; a member of the set may serve it
//    already. Otherwise it adds the best option that clashes with no member, and that option's
//    needs become pending. At a dead end it removes the option and tries the next. The worst case
//    is exponential, so the steps are counted.
// 3. `order_for_loading` puts dependencies first. The dynamic loader then finds each soname loaded,
//    and never searches for a copy of its own.
#include "resolve/set_builder.hpp"

#include "catalog/file_names.hpp"
#include "os/path.hpp"
#include "resolve/ranking.hpp"

namespace softcu::resolve {
namespace {

using base::Version;
using catalog::Entry;

/// Bounds the backtracking on a pathological machine. A real machine takes about a dozen steps.
constexpr int most_steps = 20'000;

Version abi_of(const Candidate& candidate) {
  return catalog::parse_library_name(candidate.soname).number.first(1);
}

bool is_self_contained(const Candidate& candidate) {
  return catalog::stack_of(*candidate.entry).is_self_contained;
}

/// Whether two libraries cannot share a process: they are different files with one soname, or
/// members of one family from different releases.
bool clash(const Candidate& first, const Candidate& second) {
  if (&first == &second || first.entry->kind != catalog::Kind::library) return false;
  if (first.soname == second.soname) return true;
  if (is_self_contained(first) && is_self_contained(second)) {
    // Two copies of HIP in one process compete for the GPU, and two copies of its compiler make
    // LLVM abort. HIP and hiprtc must also come from one folder.
    const bool is_kin = !first.entry->is(Entry::internal) && !second.entry->is(Entry::internal);
    return first.entry == second.entry || (is_kin && !same_origin(first, second));
  }
  return first.entry != second.entry &&
         catalog::family_of(*first.entry) == catalog::family_of(*second.entry) &&
         abi_of(first) == abi_of(second) && !same_origin(first, second);
}

const Candidate* first_clash(const Candidate& candidate, const Candidates& others) {
  for (const Candidate* other : others) {
    if (!other->rejection && clash(candidate, *other)) return other;
  }
  return nullptr;
}

}  // namespace

bool same_origin(const Candidate& first, const Candidate& second) {
  if (is_self_contained(first)) return first.real_folder == second.real_folder;
  if (first.version.size() >= 3 && second.version.size() >= 3 &&
      !first.version.agrees_with(second.version)) {
    return false;
  }
  if (first.real_folder == second.real_folder ||
      os::parent(first.path) == os::parent(second.path)) {
    return true;
  }
  // A loaded library cannot be replaced, so a file in another folder is accepted as its partner if
  // both have exactly the same version.
  return (first.loaded || second.loaded) && first.version.size() >= 4 &&
         first.version == second.version;
}

SetBuilder::SetBuilder(discover::CandidateIndex& index, DriverRules& driver, int major,
                       bool driverless_may_be_newer)
    : index_(index),
      driver_(driver),
      major_(major),
      driverless_may_be_newer_(driverless_may_be_newer) {}

Rejection SetBuilder::own_rejection(const Candidate& candidate) {
  if (candidate.rejection) return candidate.rejection;
  const Entry& entry = *candidate.entry;
  const bool uses_driver =
      entry.kind == catalog::Kind::library && !entry.is(Entry::needs_no_driver);
  if (uses_driver || !driverless_may_be_newer_) {
    if (Rejection too_new = driver_.too_new(candidate.cuda_major)) return too_new;
  }
  if (major_ != 0 && candidate.cuda_major != 0 && candidate.cuda_major != major_) {
    return {Rejection::wrong_major, "", nullptr, major_};
  }
  if (const Candidate* truncated = opens_driver(candidate) ? driver_.truncated_driver() : nullptr) {
    return {Rejection::opens_bad_driver, "", truncated};
  }
  const Candidate* rival = candidate.loaded ? nullptr : first_clash(candidate, index_.loaded());
  return rival != nullptr ? Rejection(Rejection::clashes, "", rival) : Rejection();
}

Rejection SetBuilder::pair_rejection(const Candidate& user, const Candidate& provider,
                                     Rejection::Code if_unusable) {
  if (const Rejection& inner = assess(provider).rejection) {
    Rejection rejection(if_unusable, "", &provider);
    rejection.inner = {inner};
    return rejection;
  }
  if (clash(user, provider)) return {Rejection::foreign_part, "", &provider, major_};
  const bool is_linked = base::contains(user.needed, provider.soname);
  const std::string symbol = is_linked ? index_.missing_import(user, provider) : "";
  return symbol.empty() ? Rejection() : Rejection(Rejection::dependency_too_old, symbol, &provider);
}

Rejection SetBuilder::add_need(Assessment& assessment, const Candidates& options,
                               Rejection::Code if_unusable) {
  const Candidate& user = *assessment.candidate;
  Need need;
  Rejection worst;
  // If a copy is loaded already, it is the only option: the dynamic loader binds the soname to it
  // whatever softcu chooses. The others are examined only to name one in the error message.
  const bool is_forced = options.front()->loaded;
  for (const Candidate* option : options) {
    if (is_forced && option != options.front()) {
      if (worst.code == Rejection::dependency_too_old && worst.alternative == nullptr &&
          !option->rejection && index_.missing_import(user, *option).empty())
        worst.alternative = option;
      continue;
    }
    Rejection rejection = pair_rejection(user, *option, if_unusable);
    if (!rejection) need.push_back(option);
    if (rejection.worst() > worst.worst()) worst = std::move(rejection);
  }
  if (need.empty()) return worst;
  assessment.needs.push_back(std::move(need));
  return {};
}

Rejection SetBuilder::add_linked_needs(Assessment& assessment) {
  const Candidate& user = *assessment.candidate;
  for (const std::string& soname : user.needed) {
    const Entry* entry = catalog::parse_library_name(soname).entry;
    // ROCm's libraries get their dependencies as companions, from their own folder, and not here.
    if (entry == nullptr || is_self_contained(user)) continue;
    Candidates options;
    if (entry->is(Entry::in_driver)) {
      if (const Candidate* chosen = driver_.choose(*entry)) {
        assessment.needs.push_back({chosen});
        continue;
      }
    } else {
      for (const Candidate* option : ranked(index_, index_.providers(user, *entry))) {
        if (option->soname == soname) options.push_back(option);
      }
    }
    if (options.empty()) {
      return {Rejection::dependency_missing, soname, nullptr,
              user.cuda_major != 0 ? user.cuda_major : major_};
    }
    if (Rejection rejection = add_need(assessment, options, Rejection::dependency_rejected))
      return rejection;
  }
  return {};
}

Rejection SetBuilder::add_companion_needs(Assessment& assessment) {
  const Candidate& user = *assessment.candidate;
  for (const Entry* entry : catalog::all_named(user.entry->companions)) {
    const bool is_optional = entry->is(Entry::optional_part);
    Candidates options;
    for (const Candidate* option : ranked(index_, index_.providers(user, *entry))) {
      const bool is_beside = is_self_contained(user)
                                 ? option->loaded || same_origin(user, *option)
                                 : same_origin(user, *option) && abi_of(*option) == abi_of(user);
      const bool is_same_release = option->version.first(2) == user.version.first(2);
      if (is_optional ? is_beside : is_same_release || (is_beside && user.version.size() < 2)) {
        options.push_back(option);
      }
    }
    base::sort_stably(options, [&](const Candidate* first, const Candidate* second) {
      return !second->loaded && same_origin(user, *first) && !same_origin(user, *second);
    });
    // A CUDA major newer than any in the catalog may no longer have this companion.
    if (options.empty() && (is_optional || user.cuda_major > catalog::newest_major())) continue;
    if (options.empty()) {
      return {Rejection::companion_missing, catalog::companion_file(*entry, user.version)};
    }
    if (Rejection rejection = add_need(assessment, options, Rejection::companion_rejected))
      return rejection;
  }
  return {};
}

const SetBuilder::Assessment& SetBuilder::assess(const Candidate& candidate) {
  for (const Assessment& known : assessments_) {
    if (known.candidate == &candidate) return known;
  }
  // Record the assessment before examining the needs. Otherwise two libraries that need each other
  // would recurse for ever.
  Assessment& assessment = assessments_.emplace_back(Assessment{&candidate, {}, {}});
  if (candidate.entry->is(Entry::in_driver)) return assessment;
  Rejection rejection = own_rejection(candidate);
  if (!rejection) rejection = add_linked_needs(assessment);
  if (!rejection) rejection = add_companion_needs(assessment);
  assessment.rejection = std::move(rejection);
  return assessment;
}

bool SetBuilder::satisfy(std::vector<const Need*> pending, Candidates& set) {
  if (pending.empty()) return true;
  const Need& need = *pending.back();
  pending.pop_back();
  for (const Candidate* option : need) {
    if (base::contains(set, option)) return satisfy(std::move(pending), set);
  }
  for (const Candidate* option : need) {
    const Assessment& assessment = assess(*option);
    if (--steps_left_ < 0 || assessment.rejection || first_clash(*option, set) != nullptr) continue;
    std::vector<const Need*> more = pending;
    for (const Need& inner : assessment.needs) more.push_back(&inner);
    set.push_back(option);
    if (satisfy(std::move(more), set)) return true;
    set.pop_back();
  }
  return false;
}

void SetBuilder::order_for_loading(const Candidate& candidate, const Candidates& members,
                                   Candidates& seen, Candidates& order) {
  if (base::contains(seen, &candidate) || base::contains(order, &candidate)) return;
  seen.push_back(&candidate);
  Candidates afterwards;
  for (const Need& need : assess(candidate).needs) {
    for (const Candidate* option : need) {
      if (!base::contains(members, option)) continue;
      // A companion that links against this library must be loaded after it, not before.
      if (base::contains(option->needed, candidate.soname)) {
        afterwards.push_back(option);
      } else {
        order_for_loading(*option, members, seen, order);
      }
    }
  }
  order.push_back(&candidate);
  for (const Candidate* option : afterwards) order_for_loading(*option, members, seen, order);
}

Rejection SetBuilder::add(const Candidate& candidate, Candidates& set) {
  if (const Rejection& rejection = assess(candidate).rejection) return rejection;
  const Need need = {&candidate};
  Candidates members = set;
  steps_left_ = most_steps;
  if (!satisfy({&need}, members)) return Rejection::no_consistent_set;
  Candidates seen;
  order_for_loading(candidate, members, seen, set);
  return {};
}

const Candidate* SetBuilder::stray_part(const Candidate& candidate) {
  for (const Entry* entry : catalog::all_named(candidate.entry->companions)) {
    if (!entry->is(Entry::optional_part) || entry->is(Entry::added_later)) continue;
    const Candidate* stranger = nullptr;
    bool has_own = false;
    for (const Candidate* part : index_.providers(candidate, *entry)) {
      if (!(abi_of(*part) == abi_of(candidate))) continue;
      has_own |= same_origin(candidate, *part);
      stranger = part;
    }
    if (!has_own && stranger != nullptr) return stranger;
  }
  return nullptr;
}

}  // namespace softcu::resolve
