// A text in the process block that can be replaced, so that only the newest takes memory.
#pragma once

#include <string>
#include <string_view>

#include "os/process_block.hpp"

namespace softcu::os {

/// "" until it is set.
std::string shared_text(ProcessBlock::Slot slot);

/// Without memory, the text becomes "".
void set_shared_text(ProcessBlock::Slot slot, std::string_view text) noexcept;

}  // namespace softcu::os
