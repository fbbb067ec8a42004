// One entry point: a slot that starts at a function which fills it.
#pragma once

#include <type_traits>

#include "link/api.hpp"
#include "os/attributes.hpp"

namespace softcu::link {

/// What a function with this result gives when it cannot be called.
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

/// The rule of an ordinary function, and the base of those that an overlay's RULE rows name.
struct Forwards {
  enum Mode {
    direct,    ///< The call is a jump through the slot
    wrapped,   ///< `call(function, arguments...)` runs, with the slot's function
    replaced,  ///< `call(arguments...)` does, and nothing is loaded for it
  };
  static constexpr Mode mode = direct;

  /// Whether a failure counts as an error of the calling thread, where the API has such a thing.
  static constexpr bool notes_error = true;

  template <class Result, class... Arguments>
  static Result without_library(status error, Arguments... /*arguments*/) {
    return failed<Result>(error);
  }
};

/// Symbols with one signature and rule share this, which keeps each symbol's own code to a few
/// bytes.
template <Api& api, class Rule, Adapters adapters, class Result, class... Arguments>
struct FirstCall {
  using Function = Result (*)(Arguments...);

  SOFTCU_COLD SOFTCU_NOINLINE static Result run(Arguments... arguments, const SymbolHead& symbol,
                                                std::atomic<Function>& slot) {
    const Lookup found = look_up(api, symbol, adapters);
    const auto function = reinterpret_cast<Function>(found.address);
    if (function == nullptr) {
      if (Rule::notes_error && api.note_error != nullptr) api.note_error(found.error);
      return Rule::template without_library<Result>(found.error, arguments...);
    }
    slot.store(function, std::memory_order_release);
    return function(arguments...);
  }
};

template <Api& api, const auto& symbol, class Rule, Adapters adapters, class Signature>
class Entry;

template <Api& api, const auto& symbol, class Rule, Adapters adapters, class Result,
          class... Arguments>
class Entry<api, symbol, Rule, adapters, Result(Arguments...)> {
  using First = FirstCall<api, Rule, adapters, Result, Arguments...>;

  SOFTCU_COLD static Result first_call(Arguments... arguments) {
    return First::run(arguments..., symbol.head, slot);
  }

  static inline std::atomic<typename First::Function> slot{first_call};

 public:
  SOFTCU_ALWAYS_INLINE static Result call(Arguments... arguments) {
    if constexpr (Rule::mode == Forwards::replaced) {
      return Rule::call(arguments...);
    } else if constexpr (Rule::mode == Forwards::wrapped) {
      return Rule::call(slot.load(std::memory_order_acquire), arguments...);
    } else {
      return slot.load(std::memory_order_acquire)(arguments...);
    }
  }
};

}  // namespace softcu::link
