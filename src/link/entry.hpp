// One entry point: a jump through a slot, which the first call fills.
#pragma once

#include <type_traits>

#include "link/api.hpp"
#include "os/attributes.hpp"

namespace softcu::link {

/// The value that a function with this result type returns when it cannot be called.
template <class Result>
Result failed([[maybe_unused]] status error) {
  if constexpr (std::is_same_v<Result, status>) {
    return error;
  } else if constexpr (std::is_same_v<Result, status_pair>) {
    return {error, 0};
  } else if constexpr (std::is_same_v<Result, text>) {
    return "";
  } else {
    return Result();
  }
}

/// A rule says how an entry point behaves, with and without its library. This is the default rule,
/// and the base class of those that an overlay's RULE rows name.
struct Forwards {
  enum Mode {
    direct,    ///< The call is a jump through the slot
    wrapped,   ///< The rule's `call(function, arguments...)` runs, given the slot's function
    replaced,  ///< The rule's `call(arguments...)` runs instead, and the slot is never filled
  };
  static constexpr Mode mode = direct;

  /// Whether a failure also becomes the thread's last error, in an API with cudaGetLastError.
  static constexpr bool notes_error = true;

  template <class Result, class... Arguments>
  static Result without_library(status error, Arguments... /*arguments*/) {
    return failed<Result>(error);
  }
};

/// The body of an entry point. Symbols with the same signature and rule share one instantiation,
/// which keeps each symbol's own code small.
template <Api& api, class Rule, Adapters adapters, class Signature>
class Entry;

template <Api& api, class Rule, Adapters adapters, class Result, class... Arguments>
class Entry<api, Rule, adapters, Result(Arguments...)> {
  SOFTCU_ALWAYS_INLINE static Result forward(void* address, Arguments... arguments) {
    const auto function = reinterpret_cast<Result (*)(Arguments...)>(address);
    if constexpr (Rule::mode == Forwards::wrapped) {
      return Rule::call(function, arguments...);
    } else {
      return function(arguments...);
    }
  }

  SOFTCU_NOINLINE static Result first_call(Arguments... arguments, Slot& slot) {
    const Lookup found = look_up(api, slot, adapters);
    if (found.address != nullptr) return forward(found.address, arguments...);
    if (Rule::notes_error && api.note_error != nullptr) api.note_error(found.error);
    return Rule::template without_library<Result>(found.error, arguments...);
  }

 public:
  SOFTCU_ALWAYS_INLINE static Result call([[maybe_unused]] Slot& slot, Arguments... arguments) {
    if constexpr (Rule::mode == Forwards::replaced) {
      return Rule::call(arguments...);
    } else {
      void* address = slot.address.load(std::memory_order_acquire);
      return SOFTCU_LIKELY(address != nullptr) ? forward(address, arguments...)
                                               : first_call(arguments..., slot);
    }
  }
};

}  // namespace softcu::link
