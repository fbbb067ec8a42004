// The driver's side of host callbacks, which C++ and Python share.
#pragma once

#include <softcu/softcu.hpp>

namespace softcu::callback {

using HostFunction = void (*)(void* data);
using StreamFunction = void (*)(void* stream, int status, void* data);

struct Runners {
  StreamFunction once;  ///< Called exactly once, also if the stream fails
  HostFunction replay;  ///< In its place, at each launch of a graph
};

/// CU_STREAM_PER_THREAD, if that is what stream 0 means to the caller.
void* actual_stream(void* stream, bool per_thread);

/// If the stream is being captured, has `release(data)` called when its graph and the executables
/// are gone, and gives true. `has_owner` says whether that call will come, as it may after an
/// error.
Result<bool> give_to_capture(void* stream, void* data, HostFunction release, bool& has_owner);

std::optional<Error> launch(void* stream, void* data, const Runners& runners, bool is_captured);

}  // namespace softcu::callback
