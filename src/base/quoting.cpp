#include "base/quoting.hpp"

#include "base/decoding.hpp"
#include "base/text.hpp"

namespace softcu::base {
namespace {

bool is_control(unsigned code) { return code < 0x20 || (code >= 0x7f && code < 0xa0); }

std::string hex_byte(unsigned byte) {
  constexpr std::string_view digits = "0123456789abcdef";
  return {digits[byte >> 4U], digits[byte & 0xfU]};
}

/// `escape` gives a character's replacement, or "" to keep it.
std::string escaped(std::string_view text, std::string (*escape)(Character)) {
  std::string result;
  while (!text.empty()) {
    Character character = first_character(text);
    if (is_surrogate(character.code)) character = {static_cast<unsigned char>(text[0]), 0};
    const std::string replacement = escape(character);
    result += replacement.empty() ? text.substr(0, character.size) : replacement;
    text.remove_prefix(std::max<std::size_t>(character.size, 1));
  }
  return result;
}

}  // namespace

std::string printable(std::string_view text) {
  return escaped(text, [](Character character) {
    const bool is_layout = character.code == '\n' || character.code == '\t';
    const bool is_plain = character.size > 0 && (is_layout || !is_control(character.code));
    return is_plain ? std::string() : cat("\\x", hex_byte(character.code));
  });
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@%=";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) {
    return std::string(text);
  }
  return cat("'", replace_all(text, "'", R"('\'')"), "'");
}

std::string json_string(std::string_view text) {
  const auto escape = [](Character character) -> std::string {
    if (character.size == 0) return cat("\\udc", hex_byte(character.code));
    if (character.code == '\n') return "\\n";
    if (is_control(character.code)) return cat("\\u00", hex_byte(character.code));
    if (character.code == '"' || character.code == '\\') {
      return {'\\', static_cast<char>(character.code)};
    }
    return "";
  };
  return cat("\"", escaped(text, escape), "\"");
}

}  // namespace softcu::base
