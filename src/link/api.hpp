// The library behind one table's entry points: opened at the first call, and then kept.
#pragma once

#include <array>
#include <atomic>

#include "bind/binding.hpp"

namespace softcu::link {

using namespace bind;  // The tables name their types without a namespace.

struct Api {
  const Descriptor& descriptor;
  status absent;
  status unsupported;

  /// Runs before any call reaches the library. `path` lasts. Null for most.
  void (*prepare)(void* handle, const char* path);
  /// Hears of each error that softcu returns in the library's place. Null for most.
  void (*note_error)(status error);

  /// For each minor of the program's major, a function that it brought; null where it brought none.
  const std::array<const char*, 10>& first_functions;

  // Constant-initialised and never destroyed, so calls work before main and after it.
  std::atomic<void*> handle{};
  std::atomic<int> found{};
  std::atomic<const char*> description{};
  std::atomic<const char*> failure{};  ///< As last_error gives it
  std::atomic<const char*> failure_line{};
  std::atomic<const void*> failed_configuration{};

  Api* next_required{};

  /// Only once the library is open.
  Binding binding() const { return {&descriptor, handle, found, description}; }

  /// From now on this library serves every call.
  void keep(const Library& library);
};

/// A symbol's address once it is known, and its row. Its name follows it directly, so a slot needs
/// no relocation when the program starts.
struct Slot {
  std::atomic<void*> address;
  base::Range majors;
};

template <std::size_t size>
struct NamedSlot {
  Slot slot;
  char name[size];
};

struct Lookup {
  void* address;
  status error;  ///< If there is no address
};

/// Opens the library if need be, finds what serves a symbol, and keeps that in its slot.
Lookup look_up(Api& api, Slot& slot, Adapters adapters) noexcept;

/// Opens the library if need be. A failure stands until `configure` is called, unless it came of a
/// passing shortage. `function` is the one that is about to be called, if any.
bool open(Api& api, const char* function = nullptr) noexcept;

/// From now on the runtime and the driver count as absent, unless this library can be opened too.
/// Call it before main.
void require(Api& api) noexcept;

/// The descriptor's `open` for the runtime. The link of a program with a built-in runtime wraps it.
extern "C" Result<Library> softcu_open_runtime(const Descriptor& descriptor, const Query& query);

/// On one line; null if there is a usable driver.
const char* why_no_driver() noexcept;

/// Zeroes as many bytes as `sizes` says, at each of `count` arguments; see Clears in rules.hpp.
void clear_outputs(const std::int16_t* sizes, const std::uintptr_t* arguments,
                   std::size_t count) noexcept;

/// Whether a descriptor's callers would get the library at `path`. It loads nothing.
bool would_choose(const Descriptor& descriptor, const char* path) noexcept;

/// Records why a call cannot be made, as Binding::error_for says, and gives "not supported".
status refuse(Api& api, const Symbol& symbol, std::string_view reason = {}) noexcept;

}  // namespace softcu::link
