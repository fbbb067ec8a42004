// What an API table says of a library's functions. docs/api-tables.md describes the rows.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <type_traits>

#include "base/range.hpp"
#include "bind/abi.hpp"

namespace softcu::bind {

/// A FUNCTION row. The function has one ABI in all of `majors`.
struct Symbol {
  const char* name;
  base::Range majors;
};

/// The same, with the prototype.
template <class Signature>
struct Function : Symbol {
  using Pointer = Signature*;
};

template <int number>
struct Major {};

/// Picks a FUNCTION row by overloading: `cudaMemAdvise(Major<13>())` is the row that holds for 13.
/// A call that names no major compiles only while the function has a single row.
template <int first, int last>
struct Majors {
  constexpr Majors() = default;

  template <int number, class = std::enable_if_t<first <= number && number <= last>>
  constexpr Majors(Major<number> /*major*/) {}  // NOLINT(google-explicit-constructor)
};

/// How a call that was compiled for one major reaches a library of another.
struct Route {
  enum Kind : u8 {
    direct,   ///< The symbol has the same ABI there. Tables give this by a row's span of majors.
    renamed,  ///< `detail` is the function's name there
    adapted,  ///< An adapter converts the arguments
    refused,  ///< The symbol has another ABI there, and `detail` says what differs
    missing,  ///< The library has no such function
  };

  const char* symbol;
  u8 built_for;
  u8 found;
  Kind kind;
  const char* detail;
};

struct Table {
  const char* component;       ///< The library's name in the catalog
  base::Range majors;          ///< Those that were scanned. No bound for the driver's libraries.
  base::Range soname_numbers;  ///< Those of the scanned releases, such as the 9 of libcudnn.so.9
  const Route* routes;         ///< The last one has no symbol

  constexpr bool comes_with_driver() const { return majors.last == base::Range::unbounded; }
};

/// From the least number to the greatest. The list ends in -1, and sets no bound if that is all.
constexpr base::Range range_of(std::initializer_list<int> numbers) {
  if (numbers.size() == 1) return {};
  return {*std::min_element(numbers.begin(), numbers.end() - 1), std::max(numbers)};
}

}  // namespace softcu::bind
