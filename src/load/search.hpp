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

/// Set if this thread has run short of descriptors or memory since its search began.
std::optional<Error> shortage_error();

class Search {
 public:
  /// A search takes over what the process knows of its folders, unless it is to start afresh.
  enum Start { from_memory, afresh };

  explicit Search(Start start = from_memory);

  /// The newest of the decisions that this search takes into account.
  const Record* basis() const { return basis_; }

  discover::CandidateIndex& index() { return passes_.back().index; }
  resolve::Resolver& resolver() { return passes_.back().resolver; }

  /// As the resolver's, but traced, and without a choice where there is a `why_disabled` or a
  /// `shortage_error`. Before it fails, it looks again at the folders that it took on trust.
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
  std::list<Pass> passes_;  ///< Earlier resolutions still point into the first
};

Component component_of(const resolve::Resolution& resolution);

bool tracing();

/// Writes to stderr under SOFTCU_DEBUG.
void trace(std::string_view text);

}  // namespace softcu::loading
