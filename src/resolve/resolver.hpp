// Chooses among the index's candidates. It does no I/O of its own.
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

  /// The stack's major that the caller was compiled for, which it prefers; 0 if it has no such
  /// major.
  int built_for = 0;

  /// What the caller can safely call: the stack's majors, and the first number in the library's own
  /// soname, such as the 9 of libcudnn.so.9. A candidate whose number is not known passes.
  base::Range majors;
  base::Range soname_numbers;

  /// A request with bounds may take another major than the one that the machine has settled on,
  /// unless that one is no newer than this.
  int follows_majors_up_to = 0;

  /// Also try the candidates that rank below the choice, to say what is wrong with each.
  bool judge_all = false;

  /// A function that the caller may use, and that older minors lack. A copy with it comes first.
  std::string_view newest_function{};

  bool has_bounds() const;

  /// Lets only the number in a name such as libcudnn.so.8 pass, if it has one.
  void bound_by(const catalog::LibraryName& name);
};

struct Considered {
  const Candidate* candidate;
  Rejection rejection;  ///< None for the choice, and for usable ones that rank lower
  Warning warning{};
};

struct Resolution {
  const Candidate* choice = nullptr;

  /// The choice and all that it needs, in the order to load them, with the driver first.
  Candidates required;

  /// Libraries that it may open later, and their needs. It can do without them.
  Candidates helpers;

  int cuda_major = 0;
  std::string major_reason;
  std::vector<Considered> considered;
  discover::Warnings warnings;

  /// Why there is no choice.
  std::string cause;
  std::string fix;

  /// The required ones, then the helpers.
  Candidates libraries() const;
};

class Resolver {
 public:
  explicit Resolver(discover::CandidateIndex& index) : index_(index), driver_(index) {}

  /// The choice works with `beside`, the libraries of earlier resolutions.
  Resolution resolve(const Request& request, const Candidates& beside = {});

  DriverRules& driver() { return driver_; }

 private:
  struct Attempt {
    int major;
    std::string reason;
    bool driverless_may_be_newer;
  };

  /// A candidate, and what makes it a worse choice than its rank suggests.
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
