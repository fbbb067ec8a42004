// One search of the real machine, under the process's settings.
#pragma once

#include <softcu/softcu.hpp>

#include "discover/candidate_index.hpp"
#include "load/journal.hpp"
#include "os/fork_guard.hpp"
#include "resolve/messages.hpp"

namespace softcu::loading {

/// Validates a caller's arguments and turns them into a request, with any CUDA major that the
/// query, the file name, softcu::configure or SOFTCU_CUDA_MAJOR pins.
Result<resolve::Request> make_request(std::string_view name, const Query& query);

/// An error if this process may not search or load at all: SOFTCU_DISABLE is set, or the process
/// was forked in the middle of a load.
std::optional<Error> why_disabled();

/// Describes the real machine and this process, applying the journal's decisions up to `basis`.
discover::Machine this_machine(const Record* basis = decisions().newest());

/// An error if this thread has met a shortage (see os/shortage.hpp) since its search began.
std::optional<Error> shortage_error();

class Search {
 public:
  /// Whether to reuse the folder listings that earlier searches in this process have kept.
  enum Start { from_memory, afresh };

  explicit Search(Start start = from_memory);

  /// The newest of the decisions that this search takes into account.
  const Record* basis() const { return basis_; }

  discover::CandidateIndex& index() { return passes_.back().index; }
  resolve::Resolver& resolver() { return passes_.back().resolver; }

  /// Resolver::resolve, plus tracing. Nothing is chosen if `why_disabled` or `shortage_error` gives
  /// an error. If the search fails after relying on unchecked cached results, it runs again without
  /// the cache.
  resolve::Resolution resolve(resolve::Request request);

  /// The text of softcu::explain.
  std::string explain(const resolve::Resolution& resolution, const resolve::Request& request);

 private:
  struct Pass {
    explicit Pass(discover::Machine machine) : index(std::move(machine)), resolver(index) {}

    discover::CandidateIndex index;
    resolve::Resolver resolver;
  };

  void begin(Start start);

  os::Unobtrusive unobtrusive_;
  const Record* basis_;
  std::list<Pass> passes_;  ///< Earlier passes are kept, since resolutions point into them
};

Component component_of(const resolve::Resolution& resolution);

bool tracing();

/// Writes to stderr under SOFTCU_DEBUG.
void trace(std::string_view text);

}  // namespace softcu::loading
