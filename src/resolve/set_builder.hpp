// Finds, for a library, dependencies that work with it and with each other.
#pragma once

#include <list>

#include "resolve/driver.hpp"

namespace softcu::resolve {

/// Whether two libraries come from one release: they lie in one folder and their versions do not
/// conflict, or one of them is loaded and both have exactly the same full version.
bool same_origin(const Candidate& first, const Candidate& second);

/// Builds sets of libraries for one CUDA major, or for any if `major` is 0. The head of
/// set_builder.cpp explains the algorithm.
class SetBuilder {
 public:
  /// With `driverless_may_be_newer`, components that need no driver, such as compilers and headers,
  /// are accepted even if their CUDA major is too new for the driver.
  SetBuilder(discover::CandidateIndex& index, DriverRules& driver, int major,
             bool driverless_may_be_newer);

  /// Adds the candidate and all that it needs to `set`, dependencies first. On failure it leaves
  /// the set unchanged, and returns the reason.
  Rejection add(const Candidate& candidate, Candidates& set);

  /// If the candidate lacks one of its optional parts and another folder has a part with the same
  /// ABI number, returns that part; otherwise null. The dynamic loader might mix it in, as with a
  /// libcudnn_ops.so.9 of another cuDNN release.
  const Candidate* stray_part(const Candidate& candidate);

 private:
  /// The copies that could serve one need, best first.
  using Need = Candidates;

  /// What is true of a candidate regardless of what else is in the set.
  struct Assessment {
    const Candidate* candidate;
    Rejection rejection;
    std::vector<Need> needs;  ///< Each lists only the copies that work with this candidate
  };

  const Assessment& assess(const Candidate& candidate);
  Rejection own_rejection(const Candidate& candidate);
  Rejection add_linked_needs(Assessment& assessment);
  Rejection add_companion_needs(Assessment& assessment);
  Rejection add_need(Assessment& assessment, const Candidates& options,
                     Rejection::Code if_unusable);
  Rejection pair_rejection(const Candidate& user, const Candidate& provider,
                           Rejection::Code if_unusable);
  bool satisfy(std::vector<const Need*> pending, Candidates& set);
  void order_for_loading(const Candidate& candidate, const Candidates& members, Candidates& seen,
                         Candidates& order);

  discover::CandidateIndex& index_;
  DriverRules& driver_;
  int major_;
  bool driverless_may_be_newer_;
  std::list<Assessment> assessments_;
  int steps_left_ = 0;
};

}  // namespace softcu::resolve
