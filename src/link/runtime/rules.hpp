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

/// Stores an error that softcu returned in the runtime's place, so that cudaGetLastError reports
/// it.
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
    // After its teardown at exit, the runtime returns this error from every call. Hide it, as
    // Releases does below.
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

/// For functions that free or destroy something. A runtime that is loaded late is torn down at exit
/// before the program's globals, whose destructors then get cudaErrorCudartUnloading. What they
/// wanted to release is gone already, so this reports success.
struct Releases : Forwards {
  static constexpr Mode mode = wrapped;

  template <class... Arguments>
  static status call(status (*function)(Arguments...), Arguments... arguments) {
    const status result = function(arguments...);
    return result == unloading ? status::success : result;
  }
};

/// For cudaGetErrorString. With no driver at all, the runtime's text says that the driver's version
/// is insufficient, which misleads. This gives softcu's reason instead.
template <class Explains>
struct NamesMissingDriver : Explains {
  static constexpr Forwards::Mode mode = Forwards::wrapped;

  static text call(text (*function)(i32), i32 value) {
    const char* reason = Explains::is_absence(value) ? why_no_driver() : nullptr;
    return reason != nullptr ? reason : Explains::call(function, value);
  }
};

/// For cudaGetDriverEntryPoint. A runtime returns the driver's functions with the prototypes of its
/// own release, which may differ from those that the program was compiled with. So this asks for
/// the program's release where it can.
template <DefaultStream stream_kind>
struct KeepsOwnPrototypes : Forwards {
  static constexpr Mode mode = wrapped;

  static status call(status (*function)(ptr, ptr, u64, ptr), ptr symbol, ptr address, u64 flags,
                     ptr result) {
    static Import by_version(SOFTCU_FOR_STREAM(cudaGetDriverEntryPointByVersion, Major<12>()));
    static Import driver_version(cudart::cudaDriverGetVersion(Major<12>()));
    // Asking for a release newer than the driver is an error, so make the plain call in that case.
    i32 newest = 0;
    if (built_for_release == 0 || !by_version.exists() ||
        driver_version(&newest) != status::success || newest < built_for_release)
      return function(symbol, address, flags, result);
    return by_version(symbol, address, static_cast<u32>(built_for_release), flags, result);
  }
};

/// For __cudaPushCallConfiguration. A nonzero result makes nvcc's code skip the launch. Without a
/// runtime it must, or it would cache a null kernel handle and use that from then on.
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
