// The layouts of a table's structs, for use at compile time.
#pragma once

#include <array>
#include <cstring>
#include <string_view>
#include <utility>

#include "bind/table.hpp"

namespace softcu::bind {

struct Field {
  std::string_view type;
  std::string_view path;  ///< Empty for the struct as a whole
  base::Range majors;
  std::size_t offset;
  std::size_t size;

  /// True for padding named "reserved" or "reserved2", but not for reservedSharedMemPerBlock.
  constexpr bool is_reserved() const {
    return path.substr(0, path.find_first_of("0123456789")) == "reserved";
  }
};

/// A struct's layout in one major. Minor releases differ only in giving names to reserved bytes.
struct Layout {
  std::array<Field, 128> fields;  ///< Unused elements at the end have an empty `type`
  std::size_t size;

  constexpr Field field(std::string_view path) const {
    std::size_t index = 0;
    while (fields.at(index).type.empty() || fields.at(index).path != path) ++index;
    return fields[index];
  }
};

/// Converts a struct from one layout to another. It copies the fields that have the same name and
/// size in both, and zeroes the rest. Newer runtimes require reserved bytes to be zero, and some of
/// those bytes lie where an older struct has uninitialised padding.
class Conversion {
 public:
  constexpr Conversion(Layout from, Layout to) : size_(to.size) {
    for (const Field& source : from.fields) {
      if (source.path.empty() || source.is_reserved()) continue;
      for (const Field& target : to.fields) {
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

}  // namespace softcu::bind
