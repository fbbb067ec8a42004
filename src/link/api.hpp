// The state of the library behind one table's entry points. The library is opened at the first call
// to any of them, and then stays open.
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

  /// Called once the library is open, before any call reaches it. `path` is never freed. Only the
  /// runtime sets this, to replay kernel registrations.
  void (*prepare)(void* handle, const char* path);
  /// Called with each error that softcu returns in place of the library. Only the runtime sets
  /// this, so that cudaGetLastError reports those errors too.
  void (*note_error)(status error);

  /// Indexed by the minor release of the program's major: a function that first appeared in that
  /// release, or null if none did.
  const std::array<const char*, 10>& first_functions;

  // Constant-initialised and never destroyed, so calls work before main and after it.
  std::atomic<void*> handle{};
  std::atomic<int> found{};
  std::atomic<const char*> description{};
  std::atomic<const char*> failure{};  ///< Why opening failed, in the form that last_error returns
  std::atomic<const char*> failure_line{};
  std::atomic<const void*> failed_configuration{};

  Api* next_required{};

  /// Call this only once the library is open.
  Binding binding() const { return {&descriptor, handle, found, description}; }

  /// Makes `library` serve every call from now on.
  void keep(const Library& library);
};

/// Holds a symbol's address once it is known, and the majors of its row. The symbol's name follows
/// it in memory, since a pointer to the name would need a relocation when the program starts.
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
  status error;  ///< The status to return if `address` is null
};

/// Opens the library if need be, finds the address to call for a symbol, and stores it in the slot.
Lookup look_up(Api& api, Slot& slot, Adapters adapters) noexcept;

/// Opens the library if need be. A failure is remembered until softcu::configure is called again,
/// unless its cause was a lack of memory or file descriptors. `function` is the function that is
/// about to be called, if any.
bool open(Api& api, const char* function = nullptr) noexcept;

/// Makes the runtime and the driver count as absent unless this library can be opened too, so that
/// the program does not start on a GPU path that it cannot finish. Call it before main.
void require(Api& api) noexcept;

/// The `open` function in the runtime's descriptor. A program that keeps NVIDIA's static runtime
/// replaces it through the linker's --wrap; see runtime/built_in.cpp.
extern "C" Result<Library> softcu_open_runtime(const Descriptor& descriptor, const Query& query);

/// Why there is no usable driver, on one line; null if there is one.
const char* why_no_driver() noexcept;

/// For each of `count` arguments, zeroes `sizes[i]` bytes at the address `arguments[i]`. See Clears
/// in rules.hpp.
void clear_outputs(const std::int16_t* sizes, const std::uintptr_t* arguments,
                   std::size_t count) noexcept;

/// Whether a descriptor's callers would get the library at `path`. It loads nothing.
bool would_choose(const Descriptor& descriptor, const char* path) noexcept;

/// Stores Binding::error_for as the last error, and returns the library's "not supported" status.
status refuse(Api& api, const Symbol& symbol, std::string_view reason = {}) noexcept;

}  // namespace softcu::link
