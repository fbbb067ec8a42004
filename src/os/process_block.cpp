#include "os/process_block.hpp"

#include "os/anchors.hpp"

namespace softcu::os {

void agree(Anchor& anchor, ProcessBlock*& block) {
  ProcessBlock* held = nullptr;
  if (!anchor.compare_exchange_strong(held, block)) block = held;
}

ProcessBlock& join_process() {
  // The oldest copy's anchor decides, so copies that race still agree.
  static ProcessBlock private_block;
  ProcessBlock* const left_behind = block_left_behind();
  auto* const offered = left_behind == nullptr ? new_shared<ProcessBlock>() : nullptr;
  ProcessBlock* block = left_behind != nullptr ? left_behind : offered;
  agree_with_every_copy(block);
  if (block == nullptr) block = &private_block;
  agree(softcu_anchor, block);  // In case the linker dropped the way to it.
  if (block != offered) free_shared(offered);
  if (block != left_behind && block != &private_block) leave_behind(block);
  return *block;
}

}  // namespace softcu::os
