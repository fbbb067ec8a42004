// Chooses one copy of a component, with everything that it needs, from the index's candidates.
//
// The resolver first lists the CUDA majors to try, best first (`attempts_for`). For each major it
// orders the candidates (`options_for`), and takes the first that meets the request and for which
// SetBuilder finds working dependencies. Each candidate that it passes over keeps a rejection, from
// which a failure is explained. The resolver reads files only through the index.
#pragma once

#include "base/range.hpp"
#include "resolve/ranking.hpp"
#include "resolve/set_builder.hpp"

namespace softcu::resolve {

struct Request {
  const catalog::Entry* entry = nullptr;
  base::Version min_version;

  int pinned_major = 0;
  std::string pinned_by;

  /// The CUDA or ROCm major that the caller was compiled for, which is tried first; 0 if there is
  /// none.
  int built_for = 0;

  /// The request's bounds, outside which the caller cannot safely call the library: the CUDA or
  /// ROCm majors, and the ABI number in the soname, such as the 9 of libcudnn.so.9. A candidate
  /// whose number is not known passes.
  base::Range majors;
  base::Range soname_numbers;

  /// If the major that the machine has settled on has no copy within the bounds, other majors are
  /// tried. That happens only if the settled major is newer than this number.
  int follows_majors_up_to = 0;

  /// Also examine the candidates that rank below the choice, so that each can be explained.
  bool judge_all = false;

  /// A function that the caller may use, and that older minor releases lack. Copies that export it
  /// are preferred.
  std::string_view newest_function{};

  bool has_bounds() const;

  /// Restricts the request to the ABI number in a file name, so that libcudnn.so.8 never gives
  /// cuDNN 9. A name without a number changes nothing.
  void bound_by(const catalog::LibraryName& name);
};

struct Considered {
  const Candidate* candidate;
  Rejection rejection;  ///< Empty for the choice, and for usable candidates that rank lower
  Warning warning{};
};

struct Resolution {
  const Candidate* choice = nullptr;

  /// The choice and all that it needs, in the order to load them, with the driver first.
  Candidates required;

  /// Libraries that the choice may open later but can do without, and their dependencies.
  Candidates helpers;

  int cuda_major = 0;
  std::string major_reason;
  std::vector<Considered> considered;
  discover::Warnings warnings;

  /// If there is no choice: the reason, and what the user can do about it.
  std::string cause;
  std::string fix;

  /// The required libraries, then the helpers.
  Candidates libraries() const;
};

class Resolver {
 public:
  explicit Resolver(discover::CandidateIndex& index) : index_(index), driver_(index) {}

  /// `beside` holds the libraries of earlier resolutions, with which the choice must be able to
  /// share a process.
  Resolution resolve(const Request& request, const Candidates& beside = {});

  DriverRules& driver() { return driver_; }

 private:
  struct Attempt {
    int major;
    std::string reason;
    bool driverless_may_be_newer;
  };

  /// A candidate and its grade. Options are tried by grade first, and by rank within a grade.
  struct Option {
    const Candidate* candidate;
    int grade;  ///< Lower is better
    Warning warning;
  };

  Resolution resolve_driver_part(const Request& request);
  std::vector<Attempt> attempts_for(const Request& request);
  Resolution attempt(const Request& request, const Attempt& attempt, const Candidates& beside);
  std::vector<Option> options_for(const catalog::Entry& entry, SetBuilder& builder,
                                  const Candidates& beside, const Request& request);
  const Candidate* add_best(const catalog::Entry& entry, SetBuilder& builder, Candidates& set);
  void complete(Resolution& resolution, SetBuilder& builder, const Candidates& beside,
                Candidates set);

  discover::CandidateIndex& index_;
  DriverRules driver_;
};

}  // namespace softcu::resolve
