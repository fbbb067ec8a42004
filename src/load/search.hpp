// One search of the real machine, under the process's settings.
#pragma once

#include <softcu/softcu.hpp>

#include "discover/candidate_index.hpp"
#include "load/journal.hpp"
#include "os/fork_guard.hpp"
#include "resolve/messages.hpp"

namespace softcu::loading {

/// Checks a caller's arguments, and adds the major that the process has pinned.
Result<resolve::Request> make_request(std::string_view name, const Query& query);

/// Why nothing may be searched for or loaded in this process, if that is so.
std::optional<Error> why_disabled();

/// The real machine and this process, with the decisions up to `basis`.
discover::Machine this_machine(const Record* basis = decisions().newest());

class Search {
 public:
  Search();

  /// The newest of the decisions that this search takes into account.
  const Record* basis() const { return basis_; }

  discover::CandidateIndex& index() { return index_; }
  resolve::Resolver& resolver() { return resolver_; }

  /// As the resolver's, but traced, and without a choice where there is a `why_disabled`.
  resolve::Resolution resolve(resolve::Request request);

  /// The text of softcu::explain.
  std::string explain(const resolve::Resolution& resolution, const resolve::Request& request);

 private:
  os::ForkGuard fork_guard_;
  const Record* basis_;
  discover::CandidateIndex index_;
  resolve::Resolver resolver_;
};

Component component_of(const resolve::Resolution& resolution);

bool tracing();

/// Writes to stderr under SOFTCU_DEBUG.
void trace(std::string_view text);

}  // namespace softcu::loading
