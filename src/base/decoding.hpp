#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace softcu::base {

struct Character {
  unsigned code;     ///< The code point, or the lone byte
  std::size_t size;  ///< 0 for a byte that is not UTF-8
};

/// Decodes the first UTF-8 character of `text`, which must not be empty. A lone surrogate is
/// accepted, since a file name on Windows may hold one.
Character first_character(std::string_view text);

void append_utf8(std::string& text, unsigned code);

constexpr bool is_surrogate(unsigned code) { return code >= 0xd800 && code < 0xe000; }
unsigned join_surrogates(unsigned high, unsigned low);

/// Converts a text file, in UTF-8 or in UTF-16 with a byte order mark, to UTF-8 with "\n" line
/// endings and no mark. Returns nothing if the file has a zero character, or is invalid UTF-16.
std::optional<std::string> decode_text(std::string_view bytes);

}  // namespace softcu::base
