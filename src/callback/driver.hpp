// The driver calls behind host callbacks, which C++ and Python share.
#pragma once

#include <softcu/softcu.hpp>

namespace softcu::callback {

using HostFunction = void (*)(void* data);
using StreamFunction = void (*)(void* stream, int status, void* data);

struct Runners {
  StreamFunction once;  ///< For a stream: called exactly once, even if the stream fails
  HostFunction replay;  ///< For a captured graph: called at each launch
};

/// Returns CU_STREAM_PER_THREAD if `stream` is null and `per_thread` is set, and otherwise
/// `stream`.
void* actual_stream(void* stream, bool per_thread);

/// If the stream is being captured, gives `data` to the graph and returns true. The driver then
/// calls `release(data)` once the graph and its executables are gone. `has_owner` is set if that
/// call will come, which can be so even when this returns an error; the caller must then not free
/// `data`.
Result<bool> give_to_capture(void* stream, void* data, HostFunction release, bool& has_owner);

std::optional<Error> launch(void* stream, void* data, const Runners& runners, bool is_captured);

}  // namespace softcu::callback
