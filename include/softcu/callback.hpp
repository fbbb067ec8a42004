/// Runs C++ callables in CUDA streams.
#pragma once

#include <memory>
#include <softcu/softcu.hpp>
#include <type_traits>

namespace softcu::callback {
namespace detail {

struct Task {
  virtual ~Task() = default;
  virtual void run() = 0;
};

std::optional<Error> enqueue(void* stream, bool per_thread, std::unique_ptr<Task> task);

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
constexpr bool is_per_thread = true;
#else
constexpr bool is_per_thread = false;
#endif

}  // namespace detail

/// Calls `callable()` on a thread of the driver's, after the work that is in `stream`, a CUstream
/// or a cudaStream_t. Later work waits for it. Neither it nor its destructor may call CUDA.
///
/// It is destroyed exactly once: after it has run, or without running if this call or the stream
/// fails. If it is captured into a graph it runs at each launch, and lives as long as the graph and
/// its executables. What it throws goes to stderr and to `last_error`.
template <class Callable, bool per_thread = detail::is_per_thread>
std::optional<Error> enqueue(void* stream, Callable&& callable) {
  struct Holder final : detail::Task {
    explicit Holder(Callable&& given) : held(std::forward<Callable>(given)) {}
    void run() override { static_cast<void>(held()); }

    std::decay_t<Callable> held;
  };
  return detail::enqueue(stream, per_thread,
                         std::make_unique<Holder>(std::forward<Callable>(callable)));
}

}  // namespace softcu::callback
