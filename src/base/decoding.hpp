#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace softcu::base {

struct Character {
  unsigned code;     ///< The code point, or the lone byte
  std::size_t size;  ///< 0 for a byte that is not UTF-8
};

/// `text` must not be empty. Half of a surrogate pair counts, since Windows' names may hold one.
Character first_character(std::string_view text);

void append_utf8(std::string& text, unsigned code);

constexpr bool is_surrogate(unsigned code) { return code >= 0xd800 && code < 0xe000; }
unsigned join_surrogates(unsigned high, unsigned low);

/// A text file's bytes as editors and shells save them, turned into UTF-8 with "\n" line endings
/// and no byte order mark. Nothing if it is not text: it has a zero byte, or is broken UTF-16.
std::optional<std::string> decode_text(std::string_view bytes);

}  // namespace softcu::base
