#include "os/environment.hpp"

#include <atomic>
#include <memory>

#include "os/windows/win32.hpp"

namespace softcu::os {
namespace {

struct Kept {
  std::string text;
  const Kept* older;
};

std::atomic<const Kept*> newest_kept;

/// Windows holds the environment in UTF-16, so a view of a value in UTF-8 needs storage that lasts.
/// This keeps each distinct value for the life of the process.
std::string_view keep(std::string text) {
  for (const Kept* kept = newest_kept; kept != nullptr; kept = kept->older) {
    if (kept->text == text) return kept->text;
  }
  auto* kept = new Kept{std::move(text), newest_kept};
  while (!newest_kept.compare_exchange_weak(kept->older, kept)) {
  }
  return kept->text;
}

}  // namespace

/// An elevated process gets its environment from the system, and not from its caller.
bool is_privileged() { return false; }

FrozenEnvironment::FrozenEnvironment() = default;

FrozenEnvironment::~FrozenEnvironment() = default;

Environment Environment::current() {
  Environment environment;
  const std::unique_ptr<wchar_t, decltype(&::FreeEnvironmentStringsW)> block(
      ::GetEnvironmentStringsW(), ::FreeEnvironmentStringsW);
  for (const wchar_t* next = block.get(); next != nullptr && *next != L'\0';) {
    const std::wstring_view entry = next;
    next += entry.size() + 1;
    const std::string text = narrow(entry);
    if (text[0] == '=') continue;  // These entries hold each drive's working directory.
    environment.variables_.emplace_back(base::upper(text.substr(0, text.find('='))),
                                        base::after(text, "="));
  }
  return environment;
}

std::string_view variable(const char* name) {
  const KeepsLastError keeps_last_error;
  const std::wstring wide_name = widen(name);
  const std::wstring value = filled([&](wchar_t* buffer, DWORD size) {
    return ::GetEnvironmentVariableW(wide_name.c_str(), buffer, size);
  });
  return value.empty() ? "" : keep(narrow(value));
}

void write_to_stderr(std::string_view text) {
  const KeepsLastError keeps_last_error;
  write_all(::GetStdHandle(STD_ERROR_HANDLE), text);
}

}  // namespace softcu::os
