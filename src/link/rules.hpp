// The rules that overlays give to functions which do more than return an error without a library.
#pragma once

#include "link/entry.hpp"
#include "os/platform.hpp"

namespace softcu::link {

/// From the API's table; null for a value that it does not have.
using StatusNamer = const char* (*)(status value);

/// Every argument points to an int that callers read, often without checking the status.
struct ZeroesCounts : Forwards {
  template <class Result, class... Counts>
  static Result without_library(status error, Counts... counts) {
    ((counts != nullptr ? *static_cast<i32*>(counts) = 0 : 0), ...);
    return failed<Result>(error);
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

  static const char* describe(i32 value) {
    const char* reason =
        explains && status{value} == api.absent ? api.failure_line.load() : nullptr;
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
