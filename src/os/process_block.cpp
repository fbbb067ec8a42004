#include "os/process_block.hpp"

#include "os/anchors.hpp"

namespace softcu::os {

void agree(Anchor& anchor, ProcessBlock*& block) {
  ProcessBlock* held = nullptr;
  if (!anchor.compare_exchange_strong(held, block)) block = held;
}

ProcessBlock& join_process() {
  // Every copy visits the anchors in load order, so the first copy's anchor decides, and copies
  // that race still agree. The private block is a fallback for when memory has run out.
  static ProcessBlock private_block;
  ProcessBlock* const left_behind = block_left_behind();
  auto* const offered = left_behind == nullptr ? new_shared<ProcessBlock>() : nullptr;
  ProcessBlock* block = left_behind != nullptr ? left_behind : offered;
  agree_with_every_copy(block);
  if (block == nullptr) block = &private_block;
  // The walk misses this copy's own anchor if the linker dropped its note or section.
  agree(softcu_anchor, block);
  if (block != offered) free_shared(offered);
  if (block != left_behind && block != &private_block) leave_behind(block);
  return *block;
}

}  // namespace softcu::os
