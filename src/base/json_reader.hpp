// A small JSON reader. softcu has its own so that building it needs no other library.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace softcu::base {

struct JsonValue {
  enum class Kind { null, scalar, array, object };
  static constexpr int deepest = 64;

  Kind kind = Kind::null;
  std::string key;   ///< Its name, if it is a member of an object
  std::string text;  ///< A string's content; a number or a boolean as it was written
  std::vector<JsonValue> children;

  /// An object's member by name; a null value if there is no such member.
  const JsonValue& operator[](std::string_view name) const;
};

/// Reads one value at `position`, and moves `position` past it. On a syntax error it returns
/// nothing, and leaves `position` at the error.
std::optional<JsonValue> read_json(std::string_view text, std::size_t& position);

}  // namespace softcu::base
