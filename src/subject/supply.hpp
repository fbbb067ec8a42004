// What the machine has for a demand: the first three steps of a plan, each on its own.
#pragma once

#include "resolve/messages.hpp"
#include "subject/demands.hpp"
#include "subject/plan.hpp"

namespace softcu::subject {

/// A real copy or a bridge, or why there is none. Its candidates last until the next search.
struct Offer {
  resolve::Resolution resolution;  ///< For a bridge, of the library that it calls
  std::string bridge;              ///< The bridge's own file
  Failure failure;
};

class Supply {
 public:
  /// `host` is the process that libraries are tried in.
  Supply(discover::Machine machine, Loader& loader, const Process& host);

  /// Why the file that the loader gives one user does not serve the demand.
  Failure judge(const Demand& demand, const Link& link);

  /// Where the soname does not tell the CUDA major, `major` is preferred.
  Offer real_copy(const Demand& demand, int major);

  /// It fails with the code `none` where there is no bridge, or nothing for it to call.
  Offer bridge(const Demand& demand);

  /// The best copy of a library that nobody is known to need; `major` may be 0.
  Offer any_copy(const catalog::Entry& entry, int major);

  // Later offers go with these files.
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

  /// For judging what the loader gives, which must not count as chosen yet.
  discover::CandidateIndex as_found_;
  resolve::DriverRules driver_;

  /// The resolver takes `machine_` as fixed, so a change to that starts a new search.
  std::optional<discover::CandidateIndex> index_;
  std::optional<resolve::Resolver> resolver_;
  bool is_outdated_ = true;

  resolve::Candidates kept_;
  std::map<std::string, Failure> rejected_;
  std::map<std::string, std::string> load_problems_;
};

}  // namespace softcu::subject
