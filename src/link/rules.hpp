// Rules for functions that must do more than return an error when their library is absent. An
// overlay's RULE rows assign them to functions.
#pragma once

#include <array>

#include "link/entry.hpp"
#include "os/platform.hpp"

namespace softcu::link {

/// Returns the name of a status from the API's table; null for a value that the table lacks.
using StatusNamer = const char* (*)(status value);

/// For `Clears`: the argument is a text buffer whose size is the next argument. Only its first byte
/// is zeroed, which makes the text empty, and only if that size is positive.
constexpr int sized_text = -1;

/// Zeroes a function's outputs when the library is absent, since callers often read them without
/// checking the status. There is one number for each argument: how many bytes it points to, or 0 if
/// it is not an output. tools/outputs.py writes the rules that use this.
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

/// Applies `Rule`, but reports success. For example, the real cudaDriverGetVersion also succeeds
/// without a driver, and gives version 0.
template <class Rule>
struct Succeeds : Forwards {
  static constexpr bool notes_error = false;

  template <class Result, class... Arguments>
  static Result without_library(status /*error*/, Arguments... arguments) {
    return Rule::template without_library<Result>(status::success, arguments...);
  }
};

/// For cuFileRead and similar functions, which return a byte count, or an error as a negative
/// number.
struct ReturnsNegatedStatus : Forwards {
  template <class Result, class... Arguments>
  static Result without_library(status error, Arguments... /*arguments*/) {
    return -static_cast<Result>(error);
  }
};

/// For __hipUnregisterFatBinary. The handle is null if HIP was absent when the module was
/// registered. HIP may have been loaded since, and must not be given that null handle.
struct SkipsNullHandle : Forwards {
  static constexpr Mode mode = wrapped;

  static void call(void (*function)(ptr), ptr handle) {
    if (handle != nullptr) function(handle);
  }
};

/// For functions such as cudaGetErrorName and cudaGetErrorString. Without the library, it returns
/// the name of a status. With `explains`, the status that means "absent" gives softcu's reason
/// instead, which is how the reason reaches the user of a program that knows nothing of softcu.
template <Api& api, StatusNamer name_of, bool explains>
struct DescribesStatus : Forwards {
  static constexpr bool notes_error = false;

  // On Windows, CUDA 13's runtime gets even these texts from the driver, and returns null without
  // one. So the call is wrapped there, to supply a text.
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

/// DescribesStatus for functions such as cuGetErrorString, which return the text through a pointer.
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
