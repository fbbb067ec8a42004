// A replaceable string in a slot of the process block. Unlike in the journal, old values are freed.
#pragma once

#include <string>
#include <string_view>

#include "os/process_block.hpp"

namespace softcu::os {

/// Returns "" if the text has never been set.
std::string shared_text(ProcessBlock::Slot slot);

/// If memory runs out, the text becomes "".
void set_shared_text(ProcessBlock::Slot slot, std::string_view text) noexcept;

}  // namespace softcu::os
