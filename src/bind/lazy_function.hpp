#pragma once

#include "bind/binding.hpp"

namespace softcu::bind {

/// A function that an adapter calls, which is looked up on first use. `Source` provides static
/// `find(symbol)` and `refuse(symbol, reason)`. Declare these objects static: the constructor is
/// constexpr, so the compiler adds no initialisation guard, which would be a lock.
template <class Source, class Signature>
class LazyFunction {
 public:
  explicit constexpr LazyFunction(Function<Signature> function) : function_(function) {}

  bool exists() {
    if (address_.load(std::memory_order_relaxed) == nullptr)
      address_.store(reinterpret_cast<Signature*>(Source::find(function_)),
                     std::memory_order_relaxed);
    return address_.load(std::memory_order_relaxed) != nullptr;
  }

  template <class... Arguments>
  status operator()(Arguments... arguments) {
    return exists() ? bind::invoke(address_.load(std::memory_order_relaxed), arguments...)
                    : refuse();
  }

  /// Records why the call cannot be made, and returns the library's "not supported" status.
  /// `reason` is as for Binding::error_for.
  status refuse(std::string_view reason = {}) const { return Source::refuse(function_, reason); }

 private:
  Function<Signature> function_;
  std::atomic<Signature*> address_{};
};

/// What stream 0 means: the legacy default stream, or, in the _ptsz functions, the per-thread one.
enum DefaultStream { legacy, per_thread };

}  // namespace softcu::bind
