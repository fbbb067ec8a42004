#include "resolve/resolver.hpp"

#include "os/platform.hpp"
#include "resolve/messages.hpp"

namespace softcu::resolve {
namespace {

using base::cat;
using catalog::Entry;
using catalog::Kind;

/// How well a candidate goes with the libraries that it will be used with, best first.
enum Grade {
  together,
  same_release,
  unrelated,
  behind,
  unknown_release,
  other_release,
  other_platform
};

/// Grades headers, bitcode or a program by how well it matches `leader`, the library that it will
/// be used with. For example, the runtime's headers should be of NVRTC's release.
Grade grade_against(const Candidate& candidate, const Candidate& leader) {
  const bool same_installation = candidate.dir->root == leader.dir->root;
  const bool share_numbers =
      candidate.entry->is(Entry::toolkit_versioned) == leader.entry->is(Entry::toolkit_versioned);
  if (!share_numbers) return same_installation ? together : unrelated;
  if (!candidate.version.first(2).agrees_with(leader.version)) return other_release;
  if (same_installation) return together;
  return candidate.version.size() >= 2 && leader.version.size() >= 2 ? same_release
                                                                     : unknown_release;
}

bool is_used_by(const Candidate& candidate, const Candidate& leader,
                const Candidates& leaders_set) {
  const bool is_kin = catalog::family_of(*candidate.entry) == catalog::family_of(*leader.entry);
  return base::contains(leaders_set, &candidate) || (is_kin && same_origin(candidate, leader));
}

/// The entry's own candidates, plus any library that provides the entry's functions itself and has
/// no separate file for them beside it. For example, early HIP has hiprtc's functions in
/// libamdhip64.
Candidates candidates_for(discover::CandidateIndex& index, const Entry& entry) {
  const Candidates& own = index.candidates(entry);
  Candidates all = own;
  const catalog::Stack& stack = catalog::stack_of(entry);
  for (const catalog::Major& row : stack.majors) {
    const std::string_view outer = catalog::value_in(row.libraries_inside, entry.name);
    if (outer.empty() || entry.kind != Kind::library || !index.override_of(entry).empty()) continue;
    for (const Candidate* host : index.candidates(*catalog::named(outer))) {
      const auto is_beside = [&](const Candidate* each) { return same_origin(*each, *host); };
      if (&stack.row(host->stack_major()) == &row &&
          std::none_of(own.begin(), own.end(), is_beside))
        all.push_back(host);
    }
  }
  return ranked(index, all);
}

Rejection soname_rejection(const Candidate& candidate, const Request& request) {
  if (candidate.rejection || is_within(candidate.soname, request.soname_numbers)) return {};
  Rejection rejection(Rejection::wrong_soname);
  rejection.numbers = request.soname_numbers;
  return rejection;
}

Rejection version_rejection(const Candidate& candidate, const Request& request) {
  if (candidate.version < request.min_version)
    return {Rejection::too_old, request.min_version.text()};
  if (candidate.stack_major() == 0 || request.majors.contains(candidate.stack_major())) return {};
  Rejection rejection(Rejection::unusable_major, "", nullptr, request.built_for);
  rejection.numbers = request.majors;
  return rejection;
}

/// Whether a library should give way to a newer copy: it is older than the compiler whose output it
/// must link, or it lacks the request's newest function. A copy that the user named, or that ships
/// with the program, is never demoted.
bool is_behind(const Candidate& candidate, const Request& request, const Candidate* compiler) {
  if (candidate.rejection || candidate.dir->tier <= discover::Tier::beside_binary) return false;
  if (compiler != nullptr && candidate.version.size() >= 2 &&
      candidate.version.first(2) < compiler->version.first(2))
    return true;
  return !request.newest_function.empty() && candidate.stack_major() == request.built_for &&
         !discover::CandidateIndex::exports(candidate, request.newest_function);
}

Candidates without(const Candidates& all, const Candidates& unwanted) {
  Candidates rest;
  for (const Candidate* candidate : all) {
    if (!base::contains(unwanted, candidate)) rest.push_back(candidate);
  }
  return rest;
}

}  // namespace

bool Request::has_bounds() const {
  return std::max(majors.first, soname_numbers.first) > 0 ||
         std::min(majors.last, soname_numbers.last) < base::Range::unbounded;
}

void Request::bound_by(const catalog::LibraryName& name) {
  if (const std::optional<int> number = catalog::abi_number(name))
    soname_numbers = {*number, *number};
}

Candidates Resolution::libraries() const {
  Candidates all = required;
  for (const Candidate* helper : helpers) base::add_once(all, helper);
  return all;
}

std::vector<Resolver::Option> Resolver::options_for(const Entry& entry, SetBuilder& builder,
                                                    const Candidates& beside,
                                                    const Request& request) {
  const int built_for = request.built_for;
  const Candidates candidates = candidates_for(index_, entry);
  Candidates leaders_set = beside;
  const Candidate* leader = nullptr;
  if (candidates.size() > (entry.kind == Kind::library ? 1U : 0U)) {
    for (const Entry* followed : catalog::all_named(entry.follows)) {
      if (leader == nullptr) leader = add_best(*followed, builder, leaders_set);
    }
  }
  const Candidate* compiler = nullptr;
  if (candidates.size() > 1 && entry.is(Entry::links_nvrtcs_output)) {
    Candidates its_set = beside;
    compiler = add_best(*catalog::named("nvrtc"), builder, its_set);
  }
  std::vector<Option> options;
  for (const Candidate* candidate : candidates) {
    Option option{candidate, together, {}};
    if (entry.kind != Kind::library) {
      if (leader != nullptr) option.grade = grade_against(*candidate, *leader);
      if (option.grade >= unknown_release) {
        option.warning = {
            option.grade == other_release ? Warning::other_release : Warning::unknown_release,
            candidate, leader};
      }
    } else if (!candidate->loaded) {
      const bool is_other_major = catalog::stack_of(entry).is_self_contained && built_for != 0 &&
                                  candidate->stack_major() != built_for;
      if (is_other_major || (leader != nullptr && !is_used_by(*candidate, *leader, leaders_set)))
        option.grade = unrelated;
      if (candidates.size() > 1 && is_behind(*candidate, request, compiler)) option.grade = behind;
      if (const Candidate* part = builder.stray_part(*candidate)) {
        option = {candidate, other_release, {Warning::missing_part, candidate, part}};
      }
    }
    // That a file was built for the other kind of Arm machine is only a guess from its folder, so
    // the file is tried last, and not rejected.
    if (os::is_arm && candidate->warning) {
      option = {candidate, candidate->loaded ? together : other_platform, candidate->warning};
    }
    options.push_back(std::move(option));
  }
  base::sort_stably(options, [](const Option& first, const Option& second) {
    return first.grade < second.grade;
  });
  return options;
}

const Candidate* Resolver::add_best(const Entry& entry, SetBuilder& builder, Candidates& set) {
  if (entry.is(Entry::in_driver)) {
    const Candidate* chosen = driver_.choose(entry);
    if (chosen != nullptr) base::add_once(set, chosen);
    return chosen;
  }
  for (const Option& option : options_for(entry, builder, set, {})) {
    if (!builder.add(*option.candidate, set)) return option.candidate;
  }
  return nullptr;
}

std::vector<Resolver::Attempt> Resolver::attempts_for(const Request& request) {
  if (catalog::stack_of(*request.entry).is_self_contained) return {{0, "", true}};
  if (request.pinned_major != 0) {
    return {{request.pinned_major, cat(request.pinned_by, " asks for it"), true}};
  }
  std::vector<Attempt> attempts;
  const auto offer = [&](int major, std::string reason, bool driverless_may_be_newer) {
    for (const Attempt& known : attempts) {
      if (known.major == major && known.driverless_may_be_newer == driverless_may_be_newer) return;
    }
    attempts.push_back({major, std::move(reason), driverless_may_be_newer});
  };
  const Entry& entry = *request.entry;
  const bool is_overridden = !index_.override_of(entry).empty();
  if (request.built_for != 0)
    offer(request.built_for, "the program was built for it", is_overridden);

  const SettledMajor settled = settle_major(index_, driver_, entry);
  if (settled.major != 0) offer(settled.major, settled.reason, is_overridden);
  // Other majors are tried only in these cases. Otherwise the settled major serves every component,
  // or separate searches could mix CUDA 12 and 13 in one process.
  const bool may_leave_settled =
      settled.major == 0 || request.built_for != 0 || is_overridden ||
      (request.has_bounds() && settled.major > request.follows_majors_up_to) ||
      (!request.min_version.empty() && !settled.is_loaded);
  if (may_leave_settled) {
    for (const Candidate* candidate : ranked(index_, index_.candidates(entry))) {
      offer(candidate->cuda_major, cat(describe(*candidate), " is for it"), is_overridden);
    }
  }
  // As a last attempt, accept a compiler of the program's own major even if the driver is too old
  // for it. A program that only compiles worked like that before it was relinked.
  if (request.built_for != 0) offer(request.built_for, "the program was built for it", true);
  if (attempts.empty()) offer(0, "", false);
  return attempts;
}

void Resolver::complete(Resolution& resolution, SetBuilder& builder, const Candidates& beside,
                        Candidates set) {
  const Candidate& choice = *resolution.choice;
  if (choice.entry->kind != Kind::library) return;
  if (opens_driver(choice) && driver_.driver() != nullptr) {
    resolution.required = {driver_.driver()};
    resolution.helpers = driver_.helpers();
  }
  for (const Candidate* member : without(set, beside)) base::add_once(resolution.required, member);
  const Candidates members = set;
  for (const Candidate* member : resolution.required) {
    if (member == driver_.driver()) continue;
    for (const Entry* helper : catalog::all_named(member->entry->helpers))
      add_best(*helper, builder, set);
  }
  for (const Candidate* helper : without(set, members)) resolution.helpers.push_back(helper);

  if (Warning warning = ptx_warning(choice, catalog::cuda_of_driver(driver_.version())))
    resolution.warnings.push_back(std::move(warning));
}

Resolution Resolver::attempt(const Request& request, const Attempt& attempt,
                             const Candidates& beside) {
  Resolution resolution;
  resolution.cuda_major = attempt.major;
  resolution.major_reason = attempt.major != 0 ? attempt.reason : "";
  SetBuilder builder(index_, driver_, attempt.major, attempt.driverless_may_be_newer);
  for (const Option& option : options_for(*request.entry, builder, beside, request)) {
    const Candidate& candidate = *option.candidate;
    Candidates set = beside;
    // For a candidate of another major, skip the soname check so that the builder rejects it. "Is
    // for CUDA 12, not 13" helps the user more than a complaint about its ABI number.
    const bool is_other_major =
        attempt.major != 0 && candidate.cuda_major != 0 && candidate.cuda_major != attempt.major;
    Rejection rejection = is_other_major ? Rejection() : soname_rejection(candidate, request);
    if (!rejection) rejection = builder.add(candidate, set);
    if (!rejection) rejection = version_rejection(candidate, request);
    if (!rejection && resolution.choice == nullptr) {
      resolution.choice = &candidate;
      if (option.warning) resolution.warnings.push_back(option.warning);
      complete(resolution, builder, beside, std::move(set));
    }
    resolution.considered.push_back({&candidate, std::move(rejection), option.warning});
    if (resolution.choice != nullptr && !request.judge_all) break;
  }
  return resolution;
}

Resolution Resolver::resolve_driver_part(const Request& request) {
  Resolution resolution;
  const Candidate* best = driver_.choose(*request.entry, request.soname_numbers);
  for (const Candidate* candidate : index_.candidates(*request.entry)) {
    Rejection rejection = soname_rejection(*candidate, request);
    if (!rejection) rejection = driver_.rejection(*candidate);
    if (!rejection) rejection = version_rejection(*candidate, request);
    if (!rejection && candidate == best) {
      resolution.choice = candidate;
      resolution.required = {candidate};
      if (candidate == driver_.driver()) resolution.helpers = driver_.helpers();
    }
    resolution.considered.push_back({candidate, std::move(rejection)});
  }
  return resolution;
}

Resolution Resolver::resolve(const Request& request, const Candidates& beside) {
  Resolution failure;
  if (request.entry->is(Entry::in_driver)) {
    failure = resolve_driver_part(request);
    if (failure.choice != nullptr) return failure;
  } else {
    const std::vector<Attempt> attempts = attempts_for(request);
    for (const Attempt& next : attempts) {
      Resolution resolution = attempt(request, next, beside);
      if (resolution.choice != nullptr) return resolution;
      if (&next == &attempts.front()) {
        failure = std::move(resolution);
        continue;
      }
      // The first attempt's failure is the one reported, but it says only "is for another major" of
      // many candidates. Use the rejection from the attempt at each candidate's own major instead.
      for (Considered& each : failure.considered) {
        for (Considered& later : resolution.considered) {
          if (later.candidate == each.candidate && each.candidate->cuda_major == next.major) {
            each.rejection = std::move(later.rejection);
          }
        }
      }
    }
  }
  state_failure(index_, driver_, request, failure);
  return failure;
}

}  // namespace softcu::resolve
