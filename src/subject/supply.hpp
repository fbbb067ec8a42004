// Finds what the machine can offer for one demand. `judge`, `real_copy` and `bridge` correspond to
// the first three outcomes in plan.hpp, and the planner decides among them.
//
// The search is done by the ordinary resolver, which knows neither the symbols that a subject
// imports nor a library's dependencies outside the catalog. So `Supply` checks each result for
// those. If a file fails, it is marked as broken in a private copy of the `Machine`, and the search
// is repeated. Files that the plan keeps are treated as loaded, which makes the resolver choose
// later libraries that are compatible with them.
#pragma once

#include "resolve/messages.hpp"
#include "subject/demands.hpp"
#include "subject/plan.hpp"

namespace softcu::subject {

/// A real copy or a bridge, or the reason why there is none. The pointers in `resolution` are valid
/// only until the next search.
struct Offer {
  resolve::Resolution resolution;  ///< For a bridge, this names the real library that it calls
  std::string bridge;              ///< The bridge's own file
  Failure failure;
};

class Supply {
 public:
  /// `host` is the simulated process in which each library is checked for whether it would load.
  Supply(discover::Machine machine, Loader& loader, const Process& host);

  /// Checks the file that the dynamic loader finds for `link`. Returns why it does not meet the
  /// demand, or no failure if it does.
  Failure judge(const Demand& demand, const Link& link);

  /// Looks for a library with the demanded soname. If the soname does not imply a CUDA major, a
  /// build for `major` is preferred.
  Offer real_copy(const Demand& demand, int major);

  /// Looks for a bridge. If there is none, or no real library for it to call, the offer is empty
  /// and has no failure either.
  Offer bridge(const Demand& demand);

  /// The best copy of a library that no subject is known to need. `major` may be 0, for any.
  Offer any_copy(const catalog::Entry& entry, int major);

  // Records files that will be in the process. Later offers are compatible with them.
  void keep(const std::string& path);
  void keep(const resolve::Resolution& resolution);

 private:
  resolve::Resolver& resolver();
  resolve::Resolution search(const resolve::Request& request, const Demand& demand);
  Failure check(const Demand& demand, const std::string& path);
  bool rejects_a_member(const resolve::Resolution& resolution, const Demand& demand);
  void reject(const std::string& path, const Failure& failure);
  void forget_lacking_symbols();
  Failure too_new_for_driver(const resolve::Candidate& library, int major);
  void advise_installing(const std::string& soname, int major, Failure& failure);
  Failure why_not(const Demand& demand, const resolve::Resolution& resolution, int major);

  discover::Machine machine_;
  Loader& loader_;
  const Process& host_;

  /// The machine before any file was kept or rejected, for judging what the loader finds by itself.
  discover::CandidateIndex as_found_;
  resolve::DriverRules driver_;

  /// The resolver caches what it learns of `machine_`, so both are rebuilt after that has changed.
  std::optional<discover::CandidateIndex> index_;
  std::optional<resolve::Resolver> resolver_;
  bool is_outdated_ = true;

  resolve::Candidates kept_;
  std::map<std::string, Failure> rejected_;
  std::map<std::string, std::string> load_problems_;
};

}  // namespace softcu::subject
