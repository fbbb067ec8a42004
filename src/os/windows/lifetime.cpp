#include "os/lifetime.hpp"

#include <atomic>
#include <cstdlib>

#include "os/windows/win32.hpp"

namespace softcu::os {
namespace {

std::atomic<bool> has_exit_handler;

}  // namespace

std::uint64_t process_id() { return ::GetCurrentProcessId(); }

void keep_own_code() {
  HMODULE own = nullptr;
  ::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       reinterpret_cast<const wchar_t*>(&has_exit_handler), &own);
}

void call_early_in_exit(void (*handler)()) {
  keep_own_code();
  if (!has_exit_handler.exchange(true)) std::atexit(handler);
}

}  // namespace softcu::os
