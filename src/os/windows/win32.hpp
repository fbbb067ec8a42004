// Windows' own interface, and the conversions that every use of it needs.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace softcu::os {

/// These convert between UTF-8 and UTF-16. A lone surrogate, which a file name may hold, survives
/// the round trip.
std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

/// Converts a path to the form that Windows takes: absolute, with backslashes, and with the
/// long-path prefix if it comes near the limit of 260 characters.
std::wstring native_path(std::string_view path);

/// Whether a native path names a device or a pipe, as "NUL" and "COM1" do.
bool is_device(std::wstring_view native);

std::string windows_error_text(DWORD error = ::GetLastError());

/// Gets a string from a Windows function, growing the buffer until it fits. `fill(buffer, size)`
/// returns the string's length, or a number of at least `size` if the buffer is too small.
template <class Fill>
std::wstring filled(Fill fill) {
  constexpr std::size_t longest = std::size_t{1} << 24U;
  for (std::wstring text(MAX_PATH, L'\0'); text.size() < longest;) {
    const std::size_t length = fill(text.data(), static_cast<DWORD>(text.size()));
    const bool fits = length < text.size();
    text.resize(fits ? length : 2 * length);
    if (fits) return text;
  }
  return {};
}

class Handle {
 public:
  explicit Handle(HANDLE handle) : handle_(handle == INVALID_HANDLE_VALUE ? nullptr : handle) {}
  ~Handle() {
    if (handle_ != nullptr) ::CloseHandle(handle_);
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  explicit operator bool() const { return handle_ != nullptr; }
  HANDLE get() const { return handle_; }

 private:
  HANDLE handle_;
};

/// Restores GetLastError at the end of its scope.
class KeepsLastError {
 public:
  KeepsLastError() = default;
  ~KeepsLastError() { ::SetLastError(saved_); }
  KeepsLastError(const KeepsLastError&) = delete;
  KeepsLastError& operator=(const KeepsLastError&) = delete;

 private:
  DWORD saved_ = ::GetLastError();
};

/// While this object exists, an empty drive or a bad DLL gives this thread an error, not a dialog.
class NoDialogs {
 public:
  NoDialogs() { ::SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &saved_); }
  ~NoDialogs() {
    const KeepsLastError keeps_last_error;
    ::SetThreadErrorMode(saved_, nullptr);
  }
  NoDialogs(const NoDialogs&) = delete;
  NoDialogs& operator=(const NoDialogs&) = delete;

 private:
  DWORD saved_ = 0;
};

/// Opens a file or a folder, without stopping others from reading, writing or deleting it.
HANDLE open_existing(const std::wstring& native, DWORD access);

/// Writes UTF-8 to a console as UTF-16 text, and to anything else as unchanged bytes.
bool write_all(HANDLE output, std::string_view bytes);

/// Joins words into a command line, quoted so that the C runtime splits it into the same words.
std::wstring command_line(const base::Strings& words);

}  // namespace softcu::os
