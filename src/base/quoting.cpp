#include "base/quoting.hpp"

#include "base/text.hpp"

namespace softcu::base {
namespace {

struct Character {
  unsigned code;     ///< The code point, or the lone byte
  std::size_t size;  ///< 0 for a byte that is not UTF-8
};

Character first_character(std::string_view text) {
  const unsigned lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const std::size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < size) return {lead, 0};
  unsigned code = lead & (0xffU >> (size + 1));
  for (std::size_t index = 1; index < size; ++index) {
    const unsigned next = static_cast<unsigned char>(text[index]);
    if ((next & 0xc0U) != 0x80) return {lead, 0};
    code = code << 6U | (next & 0x3fU);
  }
  const bool overlong = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
  const bool surrogate = code >= 0xd800 && code < 0xe000;
  return overlong || surrogate || code > 0x10ffff ? Character{lead, 0} : Character{code, size};
}

bool is_control(unsigned code) { return code < 0x20 || (code >= 0x7f && code < 0xa0); }

std::string hex_byte(unsigned byte) {
  constexpr std::string_view digits = "0123456789abcdef";
  return {digits[byte >> 4U], digits[byte & 0xfU]};
}

/// `escape` gives a character's replacement, or "" to keep it.
std::string escaped(std::string_view text, std::string (*escape)(Character)) {
  std::string result;
  while (!text.empty()) {
    const Character character = first_character(text);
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
