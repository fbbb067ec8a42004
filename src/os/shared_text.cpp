#include "os/shared_text.hpp"

#include <utility>

#include "os/shared_lock.hpp"

namespace softcu::os {
namespace {

/// All copies of softcu share this through the process block, so its layout must never change.
struct Text {
  std::atomic<bool> locked;
  char* bytes;
  std::size_t size;
};

}  // namespace

std::string shared_text(ProcessBlock::Slot slot) {
  auto* text = static_cast<Text*>(process_block().slots[slot].load());
  if (text == nullptr) return "";
  const SharedLock lock(&text->locked);
  return lock && text->size != 0 ? std::string(text->bytes, text->size) : "";
}

void set_shared_text(ProcessBlock::Slot slot, std::string_view text) noexcept {
  auto* shared = shared_data<Text>(slot);
  const SharedLock lock(shared != nullptr ? &shared->locked : nullptr);
  if (!lock) return;
  free_shared(std::exchange(shared->bytes, static_cast<char*>(allocate_shared(text.size()))));
  shared->size = shared->bytes != nullptr ? text.copy(shared->bytes, text.size()) : 0;
}

}  // namespace softcu::os
