// The only way from a symbol's name to its address.
//
// A Descriptor says which ABI its callers were compiled against, and how to open a library that can
// serve them. A Binding is that library once it is open. It gives an address only where the table
// says that the function there takes what the caller passes.
#pragma once

#include <atomic>
#include <functional>
#include <softcu/softcu.hpp>

#include "bind/table.hpp"

namespace softcu::resolve {
struct Request;
}

namespace softcu::bind {

struct Descriptor {
  const Table& table;  ///< Also limits the ABI number in the library's soname
  int built_for;       ///< The major whose prototypes the callers use; 0 if any major's will do
  int preferred;       ///< The major to look for first; 0 leaves that to the resolver
  base::Range majors;  ///< The CUDA or ROCm majors whose library is acceptable
  Result<Library> (*open)(const Descriptor& descriptor, const Query& query);

  /// A function that the callers may use and that older minor releases lack; null if none is known.
  /// The search prefers a copy that exports it.
  const char* newest_function = nullptr;
};

/// The CUDA release whose headers this binary was compiled with, such as 12090; 0 unless its build
/// has said so. link/archives.cmake makes the objects that set it.
extern int built_for_release;

/// A library that is linked statically into this binary, such as NVIDIA's static runtime. It has no
/// dlopen handle, so the address of this struct serves as its handle.
struct BuiltIn {
  void* (*find)(const char* name);
};

/// The built-in library, if there is one. It must be set before its handle is first used.
extern std::atomic<const BuiltIn*> built_in;

/// Opens a shared library that exports softcu_find_built_in, makes it the built-in library, and
/// returns that handle. The Python package ships the static runtime this way.
Result<void*> open_built_in(const std::string& path);

/// Builds the resolver's request for a descriptor's callers.
Result<resolve::Request> request_for(const Descriptor& descriptor, const Query& query = {});

/// The usual `open`: loads the resolver's choice.
Result<Library> search(const Descriptor& descriptor, const Query& query);

/// The descriptor for a program that was compiled with the headers of `major`. If `major` is newer
/// than the table, the program accepts only that major and later ones, never one in the table.
constexpr Descriptor compiled_for(const Table& table, int major) {
  return {table, major, major, major > table.majors.last ? base::Range{major} : table.majors,
          search};
}

/// The descriptor for softcu's own calls and Python's, which use the major that the machine
/// favours. They accept a major that the table does not cover if the library still has a known
/// soname, since NVIDIA changes the soname whenever it breaks the ABI.
constexpr Descriptor for_any_major(const Table& table, int built_for = 0) {
  return {table, built_for, 0, {}, search};
}

/// The descriptor for a bridge, which replaces the library of major `built_for`, and so accepts
/// only the library of the other major, `found`.
constexpr Descriptor bridging(const Table& table, int built_for, int found) {
  return {table, built_for, 0, {found, found}, search};
}

/// Decides how a call to `symbol` reaches a library of major `found` (0 if that is not known).
/// `exports` tells whether the library exports a name.
Route choose_route(const Descriptor& descriptor, const Symbol& symbol, int found,
                   const std::function<bool(const char*)>& exports);

/// A function that returns one symbol's adapter for a library of major `found`, or null.
using Adapters = void* (*)(int found);

/// The tables declare every pointer parameter as `ptr`, so an argument of any pointer type is
/// converted to that.
template <class Parameter, class Argument>
Parameter as_parameter(Argument argument) {
  if constexpr (std::is_same_v<Parameter, ptr> && std::is_pointer_v<Argument>) {
    return const_cast<ptr>(reinterpret_cast<const void*>(argument));
  } else {
    return Parameter{argument};
  }
}

template <class Result, class... Parameters, class... Arguments>
Result invoke(Result (*function)(Parameters...), Arguments... arguments) {
  return function(as_parameter<Parameters>(arguments)...);
}

/// An open library. Looking a symbol up takes the dynamic loader's lock, so do not hold a lock of
/// your own while you call these methods.
struct Binding {
  const Descriptor* descriptor;
  void* handle;
  int found;                ///< The library's major; 0 if it is not known, or serves every major
  const char* description;  ///< Such as "cudart 13.0.96 (CUDA_HOME)". It is never freed.

  /// The address to call with `built_for`'s prototype: the function itself, the same function under
  /// another name, or an adapter. Null if there is none.
  void* route(const Symbol& symbol, Adapters adapters = nullptr) const;

  /// The library's own function, if it has exactly this prototype; otherwise null.
  void* direct(const Symbol& symbol) const noexcept;

  template <class Signature>
  Signature* find(const Function<Signature>& function) const noexcept {
    return reinterpret_cast<Signature*>(direct(function));
  }

  /// Calls the function. Returns nothing if the library does not have it with this prototype.
  template <class Result, class... Parameters, class... Arguments>
  std::optional<Result> call(const Function<Result(Parameters...)>& function,
                             Arguments... arguments) const {
    auto* const address = find(function);
    return address != nullptr ? std::optional(bind::invoke(address, arguments...)) : std::nullopt;
  }

  /// Explains why a symbol cannot be called. An adapter may pass a `reason` that fits between the
  /// symbol's name and the library's, such as "takes no flags in".
  Error error_for(const Symbol& symbol, std::string_view reason = {}) const;
};

Binding attach(const Descriptor& descriptor, const Library& library);
Result<Binding> open(const Descriptor& descriptor);

}  // namespace softcu::bind
