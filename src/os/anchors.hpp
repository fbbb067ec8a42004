// How the copies of softcu in a process find their one ProcessBlock. Each copy has an anchor, which
// is its pointer to the block. process_block.hpp explains the approach.
#pragma once

#include "os/process_block.hpp"

namespace softcu::os {

/// If `anchor` is null, sets it to `block`. Otherwise sets `block` to the anchor's value.
void agree(Anchor& anchor, ProcessBlock*& block);

/// Calls `agree` with the anchor of each copy of softcu in the process, in load order.
void agree_with_every_copy(ProcessBlock*& block) noexcept;

/// Stores the block's address where it can be found even after every copy has been unloaded.
/// Otherwise a plug-in that is loaded and unloaded repeatedly would leak a block, and all that the
/// block points to, each time.
void leave_behind(ProcessBlock* block) noexcept;
ProcessBlock* block_left_behind() noexcept;

}  // namespace softcu::os
