// Finds, for a library, dependencies that work with it and with each other.
#pragma once

#include <list>

#include "resolve/driver.hpp"

namespace softcu::resolve {

/// Whether two libraries lie in one folder, or are the very same release.
bool same_origin(const Candidate& first, const Candidate& second);

/// Builds sets of one CUDA major, or of any if that is 0. set_builder.cpp states the algorithm.
class SetBuilder {
 public:
  /// `driverless_may_be_newer` lets in compilers and headers that are too new for the driver.
  SetBuilder(discover::CandidateIndex& index, DriverRules& driver, int major,
             bool driverless_may_be_newer);

  /// Adds the candidate and all that it needs to `set`, dependencies first; or leaves the set as it
  /// was, and says why.
  Rejection add(const Candidate& candidate, Candidates& set);

  /// Another folder's copy of a part that the candidate lacks, which the dynamic loader might mix
  /// in; or null.
  const Candidate* stray_part(const Candidate& candidate);

 private:
  /// The copies that could serve one need, best first.
  using Need = Candidates;

  /// What holds for a candidate whatever else is in the set.
  struct Assessment {
    const Candidate* candidate;
    Rejection rejection;
    std::vector<Need> needs;  ///< With only the options that suit it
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
