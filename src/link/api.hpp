// What happens at a symbol's first call.
#pragma once

#include <atomic>
#include <string_view>

#include "link/abi.hpp"

namespace softcu::link {

/// How a symbol is served by a library of another major than the program's.
struct Bridge {
  const char* other_name = nullptr;  ///< The same function there. Old minors may lack it.
  void* adapter = nullptr;
  const char* change = nullptr;  ///< What differs, if the symbol is there with another ABI
};

/// One of NVIDIA's libraries, as one copy of softcu sees it.
struct Api {
  const char* component;
  const char* least_version;
  bool is_rocm;   ///< Then the majors are ROCm's, and one past the newest stands for all later ones
  int built_for;  ///< 0 for the driver's libraries, which serve every major
  int oldest_major;
  int newest_major;
  status absent;
  status unsupported;
  Bridge (*bridge)(std::string_view symbol, int found_major);

  /// Runs before any call reaches the library. `path` lasts. Null for most.
  void (*prepare)(void* handle, const char* path);
  /// Hears of each error that softcu returns in the library's place. Null for most.
  void (*note_error)(status error);

  // Constant-initialised and never destroyed, so calls work before main and after it.
  std::atomic<void*> handle{};
  std::atomic<int> found_major{};
  std::atomic<const char*> description{};
  std::atomic<const char*> failure{};  ///< As last_error gives it
  std::atomic<const char*> failure_line{};
  std::atomic<const void*> failed_configuration{};
};

/// The span of majors that a symbol's row holds for. Its name follows directly, so that one
/// pointer, which needs no relocation, gives both.
struct SymbolHead {
  u8 first_major;
  u8 last_major;

  const char* name() const { return reinterpret_cast<const char*>(this + 1); }
};

template <std::size_t size>
struct Symbol {
  SymbolHead head;
  char name[size];
};

struct Lookup {
  void* address;
  status error;  ///< If there is no address
};

/// Loads the library if need be, and finds what serves a symbol.
Lookup look_up(Api& api, const SymbolHead& head) noexcept;

/// Loads the library if need be; null if there is none. A failure stands until `configure` is
/// called.
void* open(Api& api) noexcept;

/// Whether code that is built for a major would get the library at `path`. It loads nothing.
bool would_choose(const Api& api, int built_for, const char* path) noexcept;

/// The loaded library's own symbol, or null.
void* exact_symbol(void* handle, const char* symbol) noexcept;

/// Records why a call cannot be made, and gives the API's "not supported". `why` completes
/// "SYMBOL ...", and "%" in it stands for the library.
status refuse(Api& api, const char* symbol, std::string_view why) noexcept;

}  // namespace softcu::link
