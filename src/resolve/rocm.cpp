#include "resolve/rocm.hpp"

#include <tuple>

namespace softcu::resolve {
namespace {

using base::cat;
using catalog::Entry;
using discover::CandidateIndex;

bool is_beside(const Candidate& first, const Candidate& second) {
  return first.real_folder == second.real_folder;
}

/// Up to HIP 6 the runtime has hiprtc's functions too, and early HIP 5 has no other hiprtc.
void add_runtimes_with_compiler(CandidateIndex& index, Candidates& compilers) {
  constexpr int last_with_compiler = 6;
  const Candidates separate = compilers;
  for (const Candidate* runtime : index.candidates(*catalog::named("hip"))) {
    const bool has_separate = std::any_of(separate.begin(), separate.end(),
                                          [&](auto* each) { return is_beside(*each, *runtime); });
    if (!has_separate && runtime->version[0] <= last_with_compiler) compilers.push_back(runtime);
  }
}

Candidates in_order(CandidateIndex& index, const Request& request) {
  Candidates candidates = index.candidates(*request.entry);
  const bool is_library = request.entry->kind == catalog::Kind::library;
  if (is_library && request.entry->name == "hiprtc" && index.override_of(*request.entry).empty()) {
    add_runtimes_with_compiler(index, candidates);
  }
  const auto standing = [&](const Candidate* each) {
    const base::Version& version = each->version;
    // Only the system's folders share a rank.
    const int newer_first = each->dir->tier == discover::Tier::system ? -1 : 0;
    return std::tuple(!each->loaded, request.built_for != 0 && version[0] != request.built_for,
                      each->dir->rank, -each->dir->preference, newer_first * version[0],
                      newer_first * version[1]);
  };
  base::sort_stably(candidates, [&](const Candidate* first, const Candidate* second) {
    return standing(first) < standing(second);
  });
  return candidates;
}

/// Two copies of HIP in a process fight over the GPU, and two of its compiler abort in LLVM.
Rejection rival_rejection(CandidateIndex& index, const Candidate& candidate) {
  if (candidate.loaded || candidate.entry->kind != catalog::Kind::library) return {};
  for (const Candidate* rival : index.loaded()) {
    const bool is_kin = rival->entry->is(Entry::in_rocm) && !rival->entry->is(Entry::internal) &&
                        !candidate.entry->is(Entry::internal);
    if (rival->entry != candidate.entry && (!is_kin || is_beside(*rival, candidate))) continue;
    return clash_rejection(*rival);
  }
  return {};
}

Rejection major_rejection(const Candidate& candidate, const Request& request) {
  const int major = candidate.version[0];
  if (major == 0 || request.majors.contains(major)) return {};
  return {Reason::wrong_major,
          cat("is for HIP ", major_text(major), ", which a program built for HIP ",
              major_text(request.built_for), " cannot use"),
          install_advice(*candidate.entry, 0)};
}

/// Its own installation's parts are loaded first, or the dynamic loader would prefer
/// LD_LIBRARY_PATH's.
Rejection add_with_parts(CandidateIndex& index, const Candidate& user, Candidates& required) {
  for (const Entry* entry : catalog::all_named(user.entry->helpers)) {
    const Candidate* part = nullptr;
    for (const Candidate* option : index.providers(user, *entry)) {
      if (option->loaded || (part == nullptr && is_beside(*option, user))) part = option;
    }
    if (part == nullptr) continue;
    if (const Rejection flaw = flaw_rejection(*part)) {
      return {flaw.reason, cat("needs ", part->path, ", which ", flaw.text), flaw.fix};
    }
    required.push_back(part);
  }
  required.push_back(&user);
  return {};
}

}  // namespace

Resolution resolve_rocm_part(CandidateIndex& index, const Request& request) {
  Resolution resolution;
  for (const Candidate* candidate : in_order(index, request)) {
    Candidates required;
    Rejection rejection = flaw_rejection(*candidate);
    if (!rejection) rejection = soname_rejection(*candidate, request.soname_numbers);
    if (!rejection) rejection = rival_rejection(index, *candidate);
    if (!rejection) rejection = version_rejection(*candidate, request.min_version);
    if (!rejection) rejection = major_rejection(*candidate, request);
    if (!rejection) rejection = add_with_parts(index, *candidate, required);
    if (!rejection && resolution.choice == nullptr) {
      resolution.choice = candidate;
      if (candidate->entry->kind == catalog::Kind::library) resolution.required = required;
    }
    resolution.considered.push_back({candidate, std::move(rejection)});
  }
  return resolution;
}

}  // namespace softcu::resolve
