#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace softcu::base {

void append_utf8(std::string& text, unsigned code);
unsigned join_surrogates(unsigned high, unsigned low);

/// A text file's bytes as editors and shells save them, turned into UTF-8 with "\n" line endings
/// and no byte order mark. Nothing if it is not text: it has a zero byte, or is broken UTF-16.
std::optional<std::string> decode_text(std::string_view bytes);

}  // namespace softcu::base
