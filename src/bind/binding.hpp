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
  const Table& table;  ///< It also bounds the number in the library's soname
  int built_for;       ///< The major whose prototypes the callers use; 0 if any major's will do
  int preferred;       ///< The major to look for first; 0 leaves that to the resolver
  base::Range majors;  ///< Those of the stack's majors that may serve
  Result<Library> (*open)(const Descriptor& descriptor, const Query& query);

  /// A function that the callers may use and that older minors lack; null if none is known.
  const char* newest_function = nullptr;
};

/// The CUDA release whose headers this binary was compiled with, such as 12090; 0 unless its build
/// has said so. link/archives.cmake makes the objects that set it.
extern int built_for_release;

/// A library that is linked into this binary. Its address serves as its handle.
struct BuiltIn {
  void* (*find)(const char* name);
};

/// Set before that handle is first used.
extern std::atomic<const BuiltIn*> built_in;

/// Makes a library that exports softcu_find_built_in serve as the built-in one, and gives its
/// handle.
Result<void*> open_built_in(const std::string& path);

/// What the resolver is asked on behalf of a descriptor's callers.
Result<resolve::Request> request_for(const Descriptor& descriptor, const Query& query = {});

/// The usual `open`: loads the resolver's choice.
Result<Library> search(const Descriptor& descriptor, const Query& query);

/// For a program that was compiled with the headers of `major`. A major that is newer than the
/// table stands for all later ones, and its programs get no library that the table describes.
constexpr Descriptor compiled_for(const Table& table, int major) {
  return {table, major, major, major > table.majors.last ? base::Range{major} : table.majors,
          search};
}

/// For softcu's own calls and Python's, which take the major that the machine favours. They accept
/// one that was never scanned if the library's soname is still a known one, since NVIDIA changes
/// the soname whenever it breaks the ABI.
constexpr Descriptor for_any_major(const Table& table, int built_for = 0) {
  return {table, built_for, 0, {}, search};
}

/// For a bridge. It stands in for `built_for`'s library, so it takes only that of another major.
constexpr Descriptor bridging(const Table& table, int built_for, int found) {
  return {table, built_for, 0, {found, found}, search};
}

/// The route to a library of major `found` (0 if that is not known) which exports these symbols.
Route choose_route(const Descriptor& descriptor, const Symbol& symbol, int found,
                   const std::function<bool(const char*)>& exports);

/// A symbol's adapter for a library of major `found`.
using Adapters = void* (*)(int found);

/// The tables give every pointer as `ptr`, so a pointer of any type may stand for one.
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

/// Looking a symbol up takes the dynamic loader's lock, so hold none of your own meanwhile.
struct Binding {
  const Descriptor* descriptor;
  void* handle;
  int found;                ///< The library's major; 0 if it is not known, or serves every major
  const char* description;  ///< Such as "cudart 13.0.96 (CUDA_HOME)". It is never freed.

  /// What serves a caller of `built_for`'s prototype, by whichever route; null if nothing does.
  void* route(const Symbol& symbol, Adapters adapters = nullptr) const;

  /// The library's own function, if it has this very prototype; else null.
  void* direct(const Symbol& symbol) const noexcept;

  template <class Signature>
  Signature* find(const Function<Signature>& function) const noexcept {
    return reinterpret_cast<Signature*>(direct(function));
  }

  /// Gives nothing if the library has no such function.
  template <class Result, class... Parameters, class... Arguments>
  std::optional<Result> call(const Function<Result(Parameters...)>& function,
                             Arguments... arguments) const {
    auto* const address = find(function);
    return address != nullptr ? std::optional(bind::invoke(address, arguments...)) : std::nullopt;
  }

  /// Why a symbol has no address. An adapter gives its own `reason`, such as "takes no flags in".
  Error error_for(const Symbol& symbol, std::string_view reason = {}) const;
};

Binding attach(const Descriptor& descriptor, const Library& library);
Result<Binding> open(const Descriptor& descriptor);

}  // namespace softcu::bind
