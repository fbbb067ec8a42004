#pragma once

#include <atomic>

namespace softcu::os {

/// An int for each thread, 0 at first, that all copies of softcu reach through one slot of the
/// process block. The slot stays null until some thread sets a value.
int thread_value(const std::atomic<void*>& slot);
void set_thread_value(std::atomic<void*>& slot, int value);

}  // namespace softcu::os
