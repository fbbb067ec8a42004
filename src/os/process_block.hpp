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
    slot_count = 31
  };

  /// Set in a child that was forked in the middle of a load, whose libraries may be half made.
  std::atomic<bool> forked_mid_load;
  std::array<std::atomic<void*>, slot_count> slots;
};

/// Memory for what hangs off the block; null without any. Another copy may be the one to free it,
/// and on Windows each module may have an `operator new` of its own.
void* allocate_shared(std::size_t size) noexcept;
void free_shared(void* memory) noexcept;

template <class Data>
Data* new_shared(const Data& value) noexcept {
  void* memory = allocate_shared(sizeof value);
  return memory != nullptr ? new (memory) Data(value) : nullptr;
}

/// Finds the block that other copies have made, or makes it.
ProcessBlock& join_process();

extern "C" {
/// This copy's pointer to the block. An ELF note, or a PE section of its own, tells the other
/// copies where it is.
SOFTCU_HIDDEN extern std::atomic<ProcessBlock*> softcu_anchor;
}

inline ProcessBlock& process_block() {
  ProcessBlock* block = softcu_anchor.load(std::memory_order_acquire);
  return block != nullptr ? *block : join_process();
}

}  // namespace softcu::os
