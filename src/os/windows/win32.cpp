#include "os/windows/win32.hpp"

#include <array>

#include "base/decoding.hpp"
#include "os/path.hpp"

namespace softcu::os {
namespace {

constexpr unsigned replacement_character = 0xfffd;

bool write_to_console(HANDLE console, DWORD mode, std::wstring_view text) {
  constexpr std::size_t most_at_once = 8192;
  ::SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);  // For colour
  for (DWORD done = 0; !text.empty(); text.remove_prefix(done)) {
    const auto size = static_cast<DWORD>(std::min(text.size(), most_at_once));
    if (::WriteConsoleW(console, text.data(), size, &done, nullptr) == 0 || done == 0) break;
  }
  ::SetConsoleMode(console, mode);
  return text.empty();
}

std::string quoted(std::string_view word) {
  if (!word.empty() && word.find_first_of(" \t\n\v\"") == std::string_view::npos) {
    return std::string(word);
  }
  std::string result = "\"";
  std::size_t backslashes = 0;  // Backslashes need doubling only before a quote.
  for (const char letter : word) {
    if (letter == '"') result.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    result += letter;
  }
  return result.append(backslashes, '\\') + '"';
}

}  // namespace

std::wstring widen(std::string_view text) {
  std::wstring wide;
  while (!text.empty()) {
    const base::Character character = base::first_character(text);
    const unsigned code = character.size > 0 ? character.code : replacement_character;
    text.remove_prefix(std::max<std::size_t>(character.size, 1));
    if (code >= 0x10000) wide += static_cast<wchar_t>(0xd800 + ((code - 0x10000) >> 10U));
    wide += static_cast<wchar_t>(code >= 0x10000 ? 0xdc00 + (code & 0x3ffU) : code);
  }
  return wide;
}

std::string narrow(std::wstring_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned code = text[at];
    if (at + 1 < text.size() && IS_SURROGATE_PAIR(text[at], text[at + 1])) {
      code = base::join_surrogates(code, text[++at]);
    }
    base::append_utf8(result, code);
  }
  return result;
}

std::wstring native_path(std::string_view path) {
  if (path.empty()) return {};
  const std::string plain = tidy(path);
  const std::wstring given = widen(plain.empty() ? "." : base::replace_all(plain, "/", "\\"));
  std::wstring full = filled([&](wchar_t* buffer, DWORD size) {
    return ::GetFullPathNameW(given.c_str(), size, buffer, nullptr);
  });
  // Add the long-path prefix only where it is needed, since some libraries cannot find their own
  // files when they are loaded from a path that has it.
  constexpr std::size_t longest_plain = MAX_PATH - 13;
  if (full.size() <= longest_plain || is_device(full) || full[2] == L'?') return full;
  return full[0] == L'\\' ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

bool is_device(std::wstring_view native) { return native.substr(0, 4) == LR"(\\.\)"; }

std::string windows_error_text(DWORD error) {
  std::array<wchar_t, 512> buffer{};
  const DWORD length = ::FormatMessageW(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
      nullptr, error, 0, buffer.data(), static_cast<DWORD>(buffer.size()), nullptr);
  std::string text = base::replace_all(narrow({buffer.data(), length}), "%1", "it");
  text.erase(text.find_last_not_of(". \r\n") + 1);
  return base::cat(text, text.empty() ? "" : " ", "(error ", base::decimal(error), ")");
}

HANDLE open_existing(const std::wstring& native, DWORD access) {
  const NoDialogs no_dialogs;
  return ::CreateFileW(native.c_str(), access,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
}

bool write_all(HANDLE output, std::string_view bytes) {
  if (DWORD mode = 0; ::GetConsoleMode(output, &mode) != 0) {
    return write_to_console(output, mode, widen(bytes));
  }
  constexpr std::size_t most_at_once = std::size_t{1} << 20U;
  for (DWORD done = 0; !bytes.empty(); bytes.remove_prefix(done)) {
    const auto size = static_cast<DWORD>(std::min(bytes.size(), most_at_once));
    if (::WriteFile(output, bytes.data(), size, &done, nullptr) == 0 || done == 0) return false;
  }
  return true;
}

std::wstring command_line(const base::Strings& words) {
  base::Strings pieces;
  for (const std::string& word : words) pieces.push_back(quoted(word));
  return widen(base::join(pieces, " "));
}

}  // namespace softcu::os
