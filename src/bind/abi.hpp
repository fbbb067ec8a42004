// The plain types that the API tables use, and the macros that expand their rows.
// docs/api-tables.md describes the rows.
#pragma once

#include <cstdint>

namespace softcu::bind {

// NOLINTBEGIN(readability-identifier-naming): the tables spell them so.
using i8 = std::int8_t;
using u8 = std::uint8_t;
using i16 = std::int16_t;
using u16 = std::uint16_t;
using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;
using f32 = float;
using f64 = double;
using ptr = void*;
using text = const char*;

enum class status : i32 { success = 0 };

struct status_pair {
  status own;
  i32 driver;
};

/// A struct passed by value.
template <class Array>
struct record {
  Array elements;
};

template <class Array>
struct alignas(16) record16 {
  Array elements;
};
// NOLINTEND(readability-identifier-naming)

/// In place of a row's last release, this means that the row still holds in the newest release.
constexpr int LATEST = 99'999;  // NOLINT(readability-identifier-naming)

}  // namespace softcu::bind

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarations.

// The names of the files under api/ for the library that SOFTCU_API names, such as cudart or
// rocm/hip.
#define SOFTCU_TEXT(...) SOFTCU_TEXT_EXPANDED(__VA_ARGS__)
#define SOFTCU_TEXT_EXPANDED(...) #__VA_ARGS__
#define SOFTCU_TABLE SOFTCU_TEXT(SOFTCU_API.table)
#define SOFTCU_OUTPUTS SOFTCU_TEXT(SOFTCU_API.outputs)
#define SOFTCU_OVERLAY SOFTCU_TEXT(SOFTCU_API.overlay)

// A row's parameters are a preprocessor sequence: (abi, name, C type)(abi, name, C type)... Two
// macros, _A and _B, take turns to consume it, since a macro cannot expand itself. SOFTCU_FINISH
// pastes _END onto the macro name that is left over, which makes it expand to nothing.
#define SOFTCU_FINISH(...) SOFTCU_FINISH_EXPANDED(__VA_ARGS__)
#define SOFTCU_FINISH_EXPANDED(...) __VA_ARGS__##_END

#define SOFTCU_PARAMETERS(sequence) SOFTCU_FINISH(SOFTCU_PARAMETER_FIRST sequence)
#define SOFTCU_PARAMETER_FIRST(abi, name, ...) abi arg_##name SOFTCU_PARAMETER_A
#define SOFTCU_PARAMETER_A(abi, name, ...) , abi arg_##name SOFTCU_PARAMETER_B
#define SOFTCU_PARAMETER_B(abi, name, ...) , abi arg_##name SOFTCU_PARAMETER_A
#define SOFTCU_PARAMETER_FIRST_END
#define SOFTCU_PARAMETER_A_END
#define SOFTCU_PARAMETER_B_END

// The parameters' names as arguments, each preceded by a comma.
#define SOFTCU_MORE_ARGUMENTS(sequence) SOFTCU_FINISH(SOFTCU_ARGUMENT_A sequence)
#define SOFTCU_ARGUMENT_A(abi, name, ...) , arg_##name SOFTCU_ARGUMENT_B
#define SOFTCU_ARGUMENT_B(abi, name, ...) , arg_##name SOFTCU_ARGUMENT_A
#define SOFTCU_ARGUMENT_A_END
#define SOFTCU_ARGUMENT_B_END

#define SOFTCU_RESULT(abi, ...) abi

// NOLINTEND(bugprone-macro-parentheses)
