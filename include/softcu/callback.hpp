/// @file
/// Runs a C++ callable on the host when a CUDA stream reaches it.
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

/// Calls `callable()` on one of the driver's threads, after the work that is now in `stream`. Later
/// work in the stream waits until the call returns.
///
/// The stored callable is destroyed exactly once: after it has run, or without running if this call
/// or the stream fails. If it is captured into a graph, it runs at each launch, and lives as long
/// as the graph and its executable graphs. If it throws, the exception's message goes to stderr and
/// to softcu::last_error().
/// @tparam per_thread Whether the null stream means the calling thread's own stream. By default it
///     does if `CUDA_API_PER_THREAD_DEFAULT_STREAM` is defined.
/// @param stream A `CUstream` or a `cudaStream_t`. The null stream needs a current context.
/// @param callable It is moved or copied, and takes no arguments. Neither it nor its destructor may
///     call CUDA.
/// @return `std::nullopt` on success, and otherwise why the callable could not be enqueued.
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
