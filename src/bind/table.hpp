// What an API table says of a library's functions. docs/api-tables.md describes the rows.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/range.hpp"
#include "bind/abi.hpp"

namespace softcu::bind {

/// A FUNCTION row. The function has one ABI in all of `majors`.
struct Symbol {
  const char* name;
  base::Range majors;
};

/// A Symbol that also carries the function's prototype in its type.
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
    direct,   ///< The symbol has the same ABI in that library: its row spans both majors
    renamed,  ///< That library has the function under the name in `detail`
    adapted,  ///< An adapter converts the arguments
    refused,  ///< The symbol has another ABI in that library, and `detail` says what differs
    missing,  ///< The library has no such function
  };

  const char* symbol;
  u8 built_for;
  u8 found;
  Kind kind;
  const char* detail;
};

/// A SONAME row. A list of them ends with a row whose major is -1.
struct Soname {
  int major;
  int number;
};

struct Table {
  const char* component;  ///< The library's name in the catalog
  base::Range majors;     ///< The majors that were scanned; unbounded for the driver's libraries
  base::Range soname_numbers;  ///< The scanned ABI numbers, such as the 9 of libcudnn.so.9
  const Route* routes;         ///< Ends with a route whose symbol is null

  constexpr bool comes_with_driver() const { return majors.last == base::Range::unbounded; }
};

/// The range from the least of the numbers to the greatest. The list ends with a -1, which does not
/// count. A list with nothing else gives an unbounded range.
constexpr base::Range range_of(std::initializer_list<int> numbers) {
  if (numbers.size() == 1) return {};
  return {*std::min_element(numbers.begin(), numbers.end() - 1), std::max(numbers)};
}

/// The majors whose library has this ABI number in its soname; an empty range if none has.
constexpr base::Range majors_with(const Soname* rows, int number) {
  base::Range majors = {base::Range::unbounded, 0};
  for (; rows->major >= 0; ++rows) {
    if (rows->number != number) continue;
    majors = {std::min(majors.first, rows->major), std::max(majors.last, rows->major)};
  }
  return majors;
}

/// A copy of `table` that accepts only libraries with the same soname as `major`'s.
constexpr Table with_soname_of(int major, Table table, const Soname* rows) {
  const Soname* own = rows;
  while (own->major != major) ++own;
  table.majors = majors_with(rows, own->number);
  table.soname_numbers = {own->number, own->number};
  return table;
}

}  // namespace softcu::bind
