// The memory that all copies of softcu in a process share.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <new>

#include "os/attributes.hpp"

namespace softcu::os {

/// Copies from different releases meet here, so this layout and the layouts of all that it leads to
/// are fixed: a release may only take a spare slot. It holds data alone, never a pointer to code,
/// since any copy may be unloaded.
struct ProcessBlock {
  enum Slot {
    decisions,
    notes,
    last_error,
    registrations,
    runtime_errors,
    cufile,
    exit_gate,
    long_error,
    listings,
    slot_count = 31
  };

  /// Set in a child that was forked in the middle of a load, whose libraries may be half made.
  std::atomic<bool> forked_mid_load;
  std::array<std::atomic<void*>, slot_count> slots;
};

static_assert(sizeof(ProcessBlock) == 256 && offsetof(ProcessBlock, slots) == 8);

/// Memory for what hangs off the block; null without any. Another copy may be the one to free it,
/// so it never comes from `operator new`, of which each plug-in may have its own.
void* allocate_shared(std::size_t size) noexcept;
void free_shared(void* memory) noexcept;

template <class Data, class... Fields>
Data* new_shared(const Fields&... fields) noexcept {
  void* memory = allocate_shared(sizeof(Data));
  return memory != nullptr ? new (memory) Data{fields...} : nullptr;
}

/// Finds the block that other copies have made, or makes it.
ProcessBlock& join_process();

using Anchor = std::atomic<ProcessBlock*>;

extern "C" {
/// This copy's pointer to the block. An ELF note, or a PE section of its own, tells the other
/// copies where it is.
SOFTCU_HIDDEN extern Anchor softcu_anchor;
}

inline ProcessBlock& process_block() {
  ProcessBlock* block = softcu_anchor.load(std::memory_order_acquire);
  return block != nullptr ? *block : join_process();
}

/// What a slot leads to. The first caller makes it, zeroed. Null without memory.
template <class Data>
Data* shared_data(ProcessBlock::Slot slot) noexcept {
  std::atomic<void*>& pointer = process_block().slots[slot];
  void* known = pointer.load();
  if (known != nullptr) return static_cast<Data*>(known);
  auto* fresh = new_shared<Data>();
  if (pointer.compare_exchange_strong(known, fresh)) return fresh;
  free_shared(fresh);
  return static_cast<Data*>(known);
}

}  // namespace softcu::os
