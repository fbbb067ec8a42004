// One entry point: a slot that starts at a function which fills it.
#pragma once

#include <type_traits>

#include "link/api.hpp"

namespace softcu::link {

/// What a function with this result gives when it cannot be called.
template <class Result>
Result failed(status error) {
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
    direct,    ///< The slot points into the library
    wrapped,   ///< `call(function, arguments...)` runs in its place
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

template <Api& api, class Symbol, class Rule, class Signature>
class Entry;

template <Api& api, class Symbol, class Rule, class Result, class... Arguments>
class Entry<api, Symbol, Rule, Result(Arguments...)> {
  using Function = Result (*)(Arguments...);

  [[gnu::cold]] static Result first_call(Arguments... arguments) {
    const Lookup found = look_up(api, Symbol::name, Symbol::first_major, Symbol::last_major);
    auto function = reinterpret_cast<Function>(found.address);
    if (function == nullptr) {
      if (Rule::notes_error && api.note_error != nullptr) api.note_error(found.error);
      return Rule::template without_library<Result>(found.error, arguments...);
    }
    if constexpr (Rule::mode == Forwards::wrapped) {
      target.store(function, std::memory_order_relaxed);
      function = wrapper;
    }
    slot.store(function, std::memory_order_release);
    return function(arguments...);
  }

  static Result wrapper(Arguments... arguments) {
    return Rule::call(target.load(std::memory_order_relaxed), arguments...);
  }

  static inline std::atomic<Function> target{};
  static inline std::atomic<Function> slot{first_call};

 public:
  [[gnu::always_inline]] static Result call(Arguments... arguments) {
    if constexpr (Rule::mode == Forwards::replaced) {
      return Rule::call(arguments...);
    } else {
      return slot.load(std::memory_order_acquire)(arguments...);
    }
  }
};

}  // namespace softcu::link
