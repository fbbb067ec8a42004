// The library behind one table's entry points: opened at the first call, and then kept.
#pragma once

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

  // Constant-initialised and never destroyed, so calls work before main and after it.
  std::atomic<void*> handle{};
  std::atomic<int> found{};
  std::atomic<const char*> description{};
  std::atomic<const char*> failure{};  ///< As last_error gives it
  std::atomic<const char*> failure_line{};
  std::atomic<const void*> failed_configuration{};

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

/// Opens the library if need be. A failure stands until `configure` is called.
bool open(Api& api) noexcept;

/// Whether a descriptor's callers would get the library at `path`. It loads nothing.
bool would_choose(const Descriptor& descriptor, const char* path) noexcept;

/// Records why a call cannot be made, as Binding::error_for says, and gives "not supported".
status refuse(Api& api, const Symbol& symbol, std::string_view reason = {}) noexcept;

}  // namespace softcu::link
