#include "os/thread_value.hpp"

#include <cstdint>

#include "os/process_block.hpp"
#include "os/windows/win32.hpp"

namespace softcu::os {
namespace {

const DWORD* index_in(std::atomic<void*>& slot) {
  void* known = slot.load();
  if (known != nullptr) return static_cast<DWORD*>(known);
  const DWORD index = ::TlsAlloc();
  if (index == TLS_OUT_OF_INDEXES) return nullptr;
  DWORD* kept = new_shared<DWORD>(index);
  if (kept != nullptr && slot.compare_exchange_strong(known, kept)) return kept;
  free_shared(kept);
  ::TlsFree(index);
  return static_cast<DWORD*>(known);
}

}  // namespace

int thread_value(const std::atomic<void*>& slot) {
  const auto* index = static_cast<const DWORD*>(slot.load());
  if (index == nullptr) return 0;
  const KeepsLastError keeps_last_error;  // TlsGetValue clears GetLastError.
  return static_cast<int>(reinterpret_cast<std::intptr_t>(::TlsGetValue(*index)));
}

void set_thread_value(std::atomic<void*>& slot, int value) {
  if (value == 0 && slot.load() == nullptr) return;
  if (const DWORD* index = index_in(slot)) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the value is stored in place of a pointer.
    ::TlsSetValue(*index, reinterpret_cast<void*>(static_cast<std::intptr_t>(value)));
  }
}

}  // namespace softcu::os
