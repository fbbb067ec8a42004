// How the copies of softcu in a process come to one block.
#pragma once

#include "os/process_block.hpp"

namespace softcu::os {

/// Offers `block` to an anchor, and takes the anchor's instead if it has one.
void agree(Anchor& anchor, ProcessBlock*& block);

/// Does that with each anchor in the process, in load order.
void agree_with_every_copy(ProcessBlock*& block) noexcept;

/// Keeps the block known once every copy has been unloaded. Otherwise a plug-in that is loaded
/// again and again would leave a block and all that hangs off it each time.
void leave_behind(ProcessBlock* block) noexcept;
ProcessBlock* block_left_behind() noexcept;

}  // namespace softcu::os
