#include "os/shell.hpp"

#include "os/windows/win32.hpp"

namespace softcu::os {
namespace {

/// Escapes paths for a PowerShell string in double quotes. The result is all ASCII, since
/// PowerShell decodes a program's output in the console's code page.
std::string escaped(std::string_view paths) {
  std::string text;
  for (const wchar_t unit : widen(paths)) {
    if (unit < L' ' || unit > L'~') {
      text += base::cat("$([char]", base::decimal(unit), ")");
      continue;
    }
    if (unit == L'"' || unit == L'$' || unit == L'`') text += '`';
    text += unit == L'/' ? '\\' : static_cast<char>(unit);
  }
  return text;
}

}  // namespace

std::string set_command(std::string_view variable, std::string_view paths) {
  return base::cat("$env:", variable, " = \"", escaped(paths), "\"");
}

std::string prepend_to_path_command(std::string_view folder) {
  return base::cat("$env:PATH = \"", escaped(folder), ";$env:PATH\"");
}

}  // namespace softcu::os
