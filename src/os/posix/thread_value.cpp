#include "os/thread_value.hpp"

#include <pthread.h>

#include <cstdint>

#include "os/process_block.hpp"

namespace softcu::os {
namespace {

/// The key in a slot, created on first use. It has no destructor, since that would be a pointer to
/// code that may be unloaded.
const pthread_key_t* key_in(std::atomic<void*>& slot) {
  void* known = slot.load();
  if (known != nullptr) return static_cast<pthread_key_t*>(known);
  auto* key = new_shared<pthread_key_t>();
  if (key != nullptr && ::pthread_key_create(key, nullptr) == 0) {
    if (slot.compare_exchange_strong(known, key)) return key;
    ::pthread_key_delete(*key);
  }
  free_shared(key);
  return static_cast<pthread_key_t*>(known);
}

}  // namespace

int thread_value(const std::atomic<void*>& slot) {
  const auto* key = static_cast<const pthread_key_t*>(slot.load());
  if (key == nullptr) return 0;
  return static_cast<int>(reinterpret_cast<std::intptr_t>(::pthread_getspecific(*key)));
}

void set_thread_value(std::atomic<void*>& slot, int value) {
  if (value == 0 && slot.load() == nullptr) return;
  if (const pthread_key_t* key = key_in(slot)) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the value is stored in place of a pointer.
    ::pthread_setspecific(*key, reinterpret_cast<void*>(static_cast<std::intptr_t>(value)));
  }
}

}  // namespace softcu::os
