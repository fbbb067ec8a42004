// The memory that all copies of softcu in a process share.
//
// softcu is linked statically, so an executable and each of its plug-ins may hold a copy, perhaps
// from different releases. They must agree on which libraries are loaded. An exported global would
// not do: plug-ins that are loaded with RTLD_LOCAL do not see each other's symbols, and the copy
// that defined it might be unloaded.
//
// So the state is one block on the heap, which is never freed. Each copy has a hidden pointer to
// it, its anchor, and marks that with an ELF note or a PE section. When a copy is loaded, it walks
// the loaded modules to find the other anchors, and adopts their block, or installs a new one if
// there is none. Each slot in the block points to the state of one feature.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <new>

#include "os/attributes.hpp"

namespace softcu::os {

/// Different releases of softcu share this struct, so its layout must never change, nor may that of
/// anything it points to. A new release may only start to use a spare slot. The block holds only
/// data, never a pointer to softcu's code, since any copy may be unloaded.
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

  /// Set in a child that was forked during a load, and so may have half-initialised libraries.
  std::atomic<bool> forked_mid_load;
  std::array<std::atomic<void*>, slot_count> slots;
};

static_assert(sizeof(ProcessBlock) == 256 && offsetof(ProcessBlock, slots) == 8);

/// Allocates memory for data that the block points to; null if there is none. Another copy may free
/// it, so it must not come from `operator new`, of which each plug-in may have its own.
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

/// The data in a slot, which the first caller allocates and zeroes. Null if memory has run out.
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
