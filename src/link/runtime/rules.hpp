// The rules that only the runtime's overlay uses.
#pragma once

#include "link/entry.hpp"
#include "link/runtime/import.hpp"
#include "os/process_block.hpp"
#include "os/thread_value.hpp"

namespace softcu::link {

inline std::atomic<void*>& own_errors() {
  return os::process_block().slots[os::ProcessBlock::runtime_errors];
}

/// Keeps an error of softcu's own for cudaGetLastError.
inline void note_runtime_error(status error) {
  os::set_thread_value(own_errors(), static_cast<int>(error));
}

constexpr status unloading{value_of("cudaErrorCudartUnloading")};

template <bool clears>
struct ReportsLastError : Forwards {
  static constexpr Mode mode = wrapped;
  static constexpr bool notes_error = false;

  static status call(status (*function)()) {
    const bool has_own = own_errors().load(std::memory_order_relaxed) != nullptr;
    const status result = has_own ? with_own_error(function) : function();
    // Once torn down, the runtime says this for ever; see Releases.
    return result == unloading ? status::success : result;
  }

  template <class Result>
  static status without_library(status /*error*/) {
    return call([] { return status::success; });
  }

  SOFTCU_NOINLINE static status with_own_error(status (*function)()) {
    const status own{os::thread_value(own_errors())};
    if (clears) note_runtime_error(status::success);
    const status real = function();
    return real != status::success ? real : own;
  }
};
using TakesLastError = ReportsLastError<true>;
using PeeksAtLastError = ReportsLastError<false>;

/// A runtime that is loaded late is torn down before the program's globals. All that their
/// destructors want to release is gone already, so that is no error.
struct Releases : Forwards {
  static constexpr Mode mode = wrapped;

  template <class... Arguments>
  static status call(status (*function)(Arguments...), Arguments... arguments) {
    const status result = function(arguments...);
    return result == unloading ? status::success : result;
  }
};

/// With no driver at all, the runtime says that the driver's version is insufficient.
template <class Explains>
struct NamesMissingDriver : Explains {
  static constexpr Forwards::Mode mode = Forwards::wrapped;

  static text call(text (*function)(i32), i32 value) {
    const char* reason = Explains::is_absence(value) ? why_no_driver() : nullptr;
    return reason != nullptr ? reason : Explains::call(function, value);
  }
};

/// A runtime hands out the driver's functions with the prototypes of its own release, which need
/// not be those that the program was compiled with.
template <DefaultStream stream_kind>
struct KeepsOwnPrototypes : Forwards {
  static constexpr Mode mode = wrapped;

  static status call(status (*function)(ptr, ptr, u64, ptr), ptr symbol, ptr address, u64 flags,
                     ptr result) {
    static Import by_version(SOFTCU_FOR_STREAM(cudaGetDriverEntryPointByVersion, Major<12>()));
    static Import driver_version(cudart::cudaDriverGetVersion(Major<12>()));
    // Asking for a release that is newer than the driver is an error.
    i32 newest = 0;
    if (built_for_release == 0 || !by_version.exists() ||
        driver_version(&newest) != status::success || newest < built_for_release)
      return function(symbol, address, flags, result);
    return by_version(symbol, address, static_cast<u32>(built_for_release), flags, result);
  }
};

/// Any result but 0 makes nvcc's code skip the launch, which it must: it would cache a null kernel.
struct SkipsLaunch : Forwards {
  template <class Result, class... Arguments>
  static Result without_library(status error, Arguments... /*arguments*/) {
    return static_cast<Result>(error);
  }
};

struct Replaced : Forwards {
  static constexpr Mode mode = replaced;
};

struct OpensModule : Replaced {
  static ptr call(ptr fat_binary) { return open_module(fat_binary); }
};

struct ClosesModule : Replaced {
  static void call(ptr handle) { close_module(handle); }
};

struct InitialisesModule : Replaced {
  static i8 call(ptr handle) { return initialise_module(handle); }
};

template <Registration registration>
struct Records : Replaced {
  static std::uintptr_t word(ptr value) { return reinterpret_cast<std::uintptr_t>(value); }
  static std::uintptr_t word(i32 value) { return static_cast<std::uintptr_t>(value); }
  static std::uintptr_t word(u64 value) { return value; }

  template <class... Arguments>
  static void call(ptr handle, Arguments... arguments) {
    record_registration(registration, handle, {word(arguments)...});
  }
};

}  // namespace softcu::link
