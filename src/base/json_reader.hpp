// Reads JSON. It is softcu's own because building and `pip install` may need only a compiler.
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
  std::string key;   ///< If it is a member of an object
  std::string text;  ///< A string's content; a number or a boolean as it was written
  std::vector<JsonValue> children;

  /// A null value if there is no such member.
  const JsonValue& operator[](std::string_view name) const;
};

/// Reads one value from `position` on, and moves that past it; or to the fault, and gives nothing.
std::optional<JsonValue> read_json(std::string_view text, std::size_t& position);

}  // namespace softcu::base
