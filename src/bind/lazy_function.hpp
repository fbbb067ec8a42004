#pragma once

#include "bind/binding.hpp"

namespace softcu::bind {

/// A function that an adapter calls, which is looked up at its first use. `Source` has a static
/// `find(symbol)` and `refuse(symbol, reason)`. Make these static: the constructor is constexpr, so
/// they need no guard.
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

  /// Gives "not supported". The reason is such as "takes no flags in".
  status refuse(std::string_view reason = {}) const { return Source::refuse(function_, reason); }

 private:
  Function<Signature> function_;
  std::atomic<Signature*> address_{};
};

/// Whether stream 0 is the legacy stream or the thread's own, as it is for the _ptsz symbols.
enum DefaultStream { legacy, per_thread };

}  // namespace softcu::bind
