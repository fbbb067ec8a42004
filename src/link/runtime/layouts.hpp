// Struct layouts and enum values from the runtime's table, for use at compile time.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <string_view>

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

constexpr Field fields[] = {
#define STRUCT(type, first, last, size, alignment) {#type, "", first, last, 0, size},
#define FIELD(type, path, first, last, offset, size, ...) {#type, #path, first, last, offset, size},
#include "cudart.table"
#undef STRUCT
#undef FIELD
};

struct Constant {
  std::string_view name;
  long long value;
};

constexpr Constant constants[] = {
#define STATUS(type, name, first, last, value) {#name, value},
#define ENUMERATOR(type, name, first, last, value) {#name, value},
#include "cudart.table"  // NOLINT(readability-duplicate-include)
#undef STATUS
#undef ENUMERATOR
};

// A name that the table lacks runs off its end, which stops the compiler.

constexpr i32 value_of(std::string_view name) {
  std::size_t index = 0;
  while (constants[index].name != name) ++index;
  return static_cast<i32>(constants[index].value);
}

/// A struct as one major has it. Minors differ only in giving names to reserved bytes.
struct Layout {
  std::string_view type;
  int major;

  constexpr bool has(const Field& field) const {
    return field.first / 1000 <= major && major <= field.last / 1000 && field.type == type;
  }

  constexpr Field field(std::string_view path) const {
    std::size_t index = 0;
    while (!has(fields[index]) || fields[index].path != path) ++index;
    return fields[index];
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
    for (const Field& source : fields) {
      if (!from.has(source) || source.path.empty() || source.is_reserved()) continue;
      for (const Field& target : fields) {
        if (target.size == source.size && to.has(target) && target.path == source.path)
          add(source, target);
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
