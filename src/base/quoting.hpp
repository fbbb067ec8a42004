// File names and variables can hold any bytes. These functions escape them for a terminal, a shell
// or JSON.
#pragma once

#include <string>
#include <string_view>

namespace softcu::base {

/// For a terminal: control characters other than newline and tab, and bytes that are not UTF-8,
/// become \xNN.
std::string printable(std::string_view text);

/// Quotes `text`, if need be, so that a POSIX shell reads it as one word.
std::string shell_word(std::string_view text);

/// A JSON string. A byte that is not UTF-8 becomes \udcNN, which Python turns back into that byte
/// when it uses the string as a path.
std::string json_string(std::string_view text);

}  // namespace softcu::base
