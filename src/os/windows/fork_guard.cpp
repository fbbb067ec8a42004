#include "os/fork_guard.hpp"

#include <cerrno>

#include "os/windows/win32.hpp"

// The type of RtlDllShutdownInProgress, which ntdll exports but no header declares.
using ShutdownQuery = BOOLEAN(NTAPI*)();

namespace softcu::os {
namespace {

/// This is looked up at load time, since a thread that waits for a lock must not call the dynamic
/// loader.
void* const shutdown_query = reinterpret_cast<void*>(
    ::GetProcAddress(::GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress"));

}  // namespace

Unobtrusive::Unobtrusive()
    : saved_errno_(errno), saved_state_(static_cast<int>(::GetLastError())) {}

Unobtrusive::~Unobtrusive() {
  errno = saved_errno_;
  ::SetLastError(static_cast<DWORD>(saved_state_));
}

ForkGuard::ForkGuard() = default;

ForkGuard::~ForkGuard() = default;

bool other_threads_are_gone() {
  return shutdown_query != nullptr && reinterpret_cast<ShutdownQuery>(shutdown_query)() != 0;
}

void pause_briefly() { ::Sleep(1); }

}  // namespace softcu::os
