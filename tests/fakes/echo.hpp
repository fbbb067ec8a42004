// ECHO(name) exports a function with the prototype that the real header gives it, which logs its
// arguments.
#pragma once

#include <cstdint>
#include <type_traits>

#include "fakes/fields.hpp"

namespace fakes {

void log_call(const std::string& text);
void log_struct(const std::string& description);

/// What the next call returns. It becomes the last error too.
cudaError_t next_result();

template <class Value>
std::string show(Value value) {
  using Pointee = std::remove_pointer_t<Value>;
  if constexpr (std::is_same_v<Value, cudaMemLocation>) {
    return "{" + std::to_string(value.type) + " " + std::to_string(value.id) + "}";
  } else if constexpr (!std::is_pointer_v<Value>) {
    return std::to_string(value);
  } else if constexpr (name_of<std::remove_const_t<Pointee>>.empty()) {
    // Tests pass small numbers for pointers that are only handed on.
    const auto address = reinterpret_cast<std::uintptr_t>(value);
    return address < 4096 ? std::to_string(address) : "*";
  } else {
    if (value == nullptr) return "0";
    if constexpr (!std::is_const_v<Pointee>) fill(*value);
    log_struct(describe(*value));
    return "struct";
  }
}

template <const char* name, class Signature>
struct Echo;

template <const char* name, class... Arguments>
struct Echo<name, cudaError_t(Arguments...)> {
  static cudaError_t call(Arguments... arguments) {
    std::string text = name;
    ((text += " " + show(arguments)), ...);
    log_call(text);
    return next_result();
  }
};

}  // namespace fakes

// The first step lets the header's own macros add _v2 or _ptsz.
#define ECHO(function) ECHO_SYMBOL(function)
#ifdef _WIN32
// Windows has no ifunc, so the symbol is a jump through a pointer.
#define ECHO_SYMBOL(symbol)                                                    \
  static constexpr char name_##symbol[] = #symbol;                             \
  auto* target_##symbol = &fakes::Echo<name_##symbol, decltype(symbol)>::call; \
  asm(".text\n.globl " #symbol "\n" #symbol ": jmp *target_" #symbol "(%rip)");
#else
#define ECHO_SYMBOL(symbol)                                     \
  static constexpr char name_##symbol[] = #symbol;              \
  extern "C" decltype(symbol)* resolve_##symbol() {             \
    return &fakes::Echo<name_##symbol, decltype(symbol)>::call; \
  }                                                             \
  extern "C" decltype(symbol) echo_##symbol asm(#symbol)        \
      __attribute__((ifunc("resolve"                            \
                           "_" #symbol)));
#endif
