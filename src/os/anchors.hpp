// How the copies of softcu in a process come to one block.
#pragma once

#include "os/process_block.hpp"

namespace softcu::os {

/// Offers `block` to an anchor, and takes the anchor's instead if it has one.
void agree(Anchor& anchor, ProcessBlock*& block);

/// Does that with each anchor in the process, in load order.
void agree_with_every_copy(ProcessBlock*& block) noexcept;

}  // namespace softcu::os
