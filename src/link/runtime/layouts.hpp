// Struct layouts and enum values from the runtime's table, for use at compile time.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>

#include "link/abi.hpp"

namespace softcu::link::layouts {

struct Field {
  std::string_view type;
  std::string_view path;  ///< Empty for the struct as a whole
  int first;
  int last;
  std::size_t offset;
  std::size_t size;

  /// "reserved" or "reserved2", but not reservedSharedMemPerBlock.
  constexpr bool is_reserved() const {
    return path.substr(0, path.find_first_of("0123456789")) == "reserved";
  }
};

// The arrays are local and not const, since GCC 9 copies a whole constant array at each look into
// it, and runs out of memory. A name that they lack runs off the end, which stops the compiler.

constexpr i32 value_of(std::string_view wanted) {
  std::pair<std::string_view, long long> constants[] = {
#define STATUS(type, name, first, last, value) {{#name, sizeof #name - 1}, value},
#define ENUMERATOR STATUS
#include "cudart.table"
#undef STATUS
#undef ENUMERATOR
  };
  std::size_t index = 0;
  while (constants[index].first.size() != wanted.size() || constants[index].first != wanted)
    ++index;
  return static_cast<i32>(constants[index].second);
}

/// A struct as one major has it. Minors differ only in giving names to reserved bytes.
struct Layout {
  std::string_view type;
  int major;

  /// Those at the end that are not needed have no type.
  using Fields = std::array<Field, 128>;

  constexpr Fields fields() const {
    Field rows[] = {
#define FIELD(type, path, first, last, offset, size, ...) \
  {{#type, sizeof #type - 1}, {#path, sizeof #path - 1}, first, last, offset, size},
#define STRUCT(type, first, last, size, alignment) FIELD(type, , first, last, 0, size, )
#include "cudart.table"  // NOLINT(readability-duplicate-include)
#undef STRUCT
#undef FIELD
    };
    Fields own{};
    std::size_t count = 0;
    for (const Field& row : rows) {
      if (row.first / 1000 <= major && major <= row.last / 1000 && row.type == type)
        own.at(count++) = row;
    }
    return own;
  }

  constexpr Field field(std::string_view path) const {
    Fields own = fields();
    std::size_t index = 0;
    while (own.at(index).type.empty() || own.at(index).path != path) ++index;
    return own[index];
  }

  /// The table has Linux's sizes. This struct alone holds a `long`, which is shorter on Windows.
  constexpr std::size_t size() const {
    const bool ends_in_longs = type == "cudaPointerAttributes" && major >= 13;
    return field("").size - (ends_in_longs ? 8 * (sizeof(i64) - sizeof(long)) : 0);
  }
};

/// Copies the fields that two layouts share by name, and zeroes the rest: newer runtimes insist
/// that reserved bytes are zero, and some of those lie where an older struct has padding.
class Conversion {
 public:
  constexpr Conversion(Layout from, Layout to) : size_(to.size()) {
    Layout::Fields targets = to.fields();
    for (const Field& source : from.fields()) {
      if (source.path.empty() || source.is_reserved()) continue;
      for (const Field& target : targets) {
        if (target.size == source.size && target.path == source.path) add(source, target);
      }
    }
  }

  constexpr std::size_t size() const { return size_; }

  void operator()(const void* source, void* target) const {
    std::memset(target, 0, size_);
    for (std::size_t index = 0; index < count_; ++index) {
      const Run& run = runs_[index];
      std::memcpy(static_cast<char*>(target) + run.to, static_cast<const char*>(source) + run.from,
                  run.size);
    }
  }

 private:
  struct Run {
    u16 from;
    u16 to;
    u16 size;
  };

  constexpr void add(const Field& source, const Field& target) {
    const Run next = {static_cast<u16>(source.offset), static_cast<u16>(target.offset),
                      static_cast<u16>(source.size)};
    if (count_ > 0) {
      Run& last = runs_[count_ - 1];
      const bool continues = next.from >= last.from && next.from <= last.from + last.size &&
                             next.to - next.from == last.to - last.from;
      if (continues) {
        last.size = std::max(last.size, static_cast<u16>(next.from + next.size - last.from));
        return;
      }
    }
    runs_.at(count_++) = next;
  }

  std::array<Run, 16> runs_{};
  std::size_t count_ = 0;
  std::size_t size_;
};

}  // namespace softcu::link::layouts
