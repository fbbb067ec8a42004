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

/// A Symbol whose name follows it directly, so that it needs no relocation.
struct SymbolHead {
  u8 first_major;
  u8 last_major;
};

template <std::size_t size>
struct PackedSymbol {
  SymbolHead head;
  char name[size];
};

struct Lookup {
  void* address;
  status error;  ///< If there is no address
};

/// Opens the library if need be, and finds what serves a symbol.
Lookup look_up(Api& api, const SymbolHead& head, Adapters adapters) noexcept;

/// Opens the library if need be. A failure stands until `configure` is called.
bool open(Api& api) noexcept;

/// Whether code that is built for a major would get the library at `path`. It loads nothing.
bool would_choose(const Api& api, int built_for, const char* path) noexcept;

/// Records why a call cannot be made, as Binding::error_for says, and gives "not supported".
status refuse(Api& api, const Symbol& symbol, std::string_view reason = {}) noexcept;

}  // namespace softcu::link
