// The rules that overlays give to functions which do more than return an error without a library.
#pragma once

#include <array>

#include "link/entry.hpp"
#include "os/platform.hpp"

namespace softcu::link {

/// From the API's table; null for a value that it does not have.
using StatusNamer = const char* (*)(status value);

/// For `Clears`: a buffer for text, whose size is the next argument.
constexpr int sized_text = -1;

/// Zeroes outputs, which callers often read without checking the status. Each number says how many
/// bytes one argument points to, or is 0. tools/outputs.py writes the rules that use this.
template <int... sizes>
struct Clears : Forwards {
  template <class Result, class... Arguments>
  static Result without_library(status error, Arguments... arguments) {
    static constexpr std::array<std::int16_t, sizeof...(sizes)> bytes = {sizes...};
    const std::array<std::uintptr_t, sizeof...(arguments)> words = {word_of(arguments)...};
    clear_outputs(bytes.data(), words.data(), bytes.size());
    return failed<Result>(error);
  }

  template <class Argument>
  static std::uintptr_t word_of([[maybe_unused]] Argument argument) {
    if constexpr (std::is_same_v<Argument, ptr>) return reinterpret_cast<std::uintptr_t>(argument);
    if constexpr (std::is_integral_v<Argument>) return static_cast<std::uintptr_t>(argument > 0);
    return 0;
  }
};

/// The real library gives such an answer too where there is no driver.
template <class Rule>
struct Succeeds : Forwards {
  static constexpr bool notes_error = false;

  template <class Result, class... Arguments>
  static Result without_library(status /*error*/, Arguments... arguments) {
    return Rule::template without_library<Result>(status::success, arguments...);
  }
};

/// cuFileRead and its kin return a byte count, or an error as a negative number.
struct ReturnsNegatedStatus : Forwards {
  template <class Result, class... Arguments>
  static Result without_library(status error, Arguments... /*arguments*/) {
    return -static_cast<Result>(error);
  }
};

/// HIP was absent when the module was to be registered, but may have been loaded since.
struct SkipsNullHandle : Forwards {
  static constexpr Mode mode = wrapped;

  static void call(void (*function)(ptr), ptr handle) {
    if (handle != nullptr) function(handle);
  }
};

/// Names a status; or, if `explains`, tells why the library is absent. This is how the reason
/// reaches the user of a program that knows nothing of softcu.
template <Api& api, StatusNamer name_of, bool explains>
struct DescribesStatus : Forwards {
  static constexpr bool notes_error = false;

  // On Windows, CUDA 13's runtime leaves even this to the driver, and gives null without one.
  static constexpr Mode mode = os::is_windows ? wrapped : direct;

  static text call(text (*function)(i32), i32 value) {
    const text result = function(value);
    return result != nullptr ? result : without_library<text>({}, value);
  }

  static bool is_absence(i32 value) { return status{value} == api.absent; }

  static const char* describe(i32 value) {
    const char* reason = explains && is_absence(value) ? api.failure_line.load() : nullptr;
    return reason != nullptr ? reason : name_of(status{value});
  }

  template <class Result>
  static Result without_library(status /*error*/, i32 value) {
    const char* description = describe(value);
    return description != nullptr ? description : "unrecognized error code";
  }
};

/// The driver's form of such a function, which writes the text through a pointer.
template <class Describes, status invalid_value>
struct WritesText : Forwards {
  static constexpr bool notes_error = false;

  template <class Result>
  static Result without_library(status /*error*/, i32 value, ptr description) {
    if (description == nullptr) return invalid_value;
    *static_cast<text*>(description) = Describes::describe(value);
    return Describes::describe(value) != nullptr ? status::success : invalid_value;
  }
};

}  // namespace softcu::link
