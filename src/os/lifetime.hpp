// Helpers for code that must cope with fork, exit and the unloading of plug-ins.
#pragma once

#include <cstdint>

namespace softcu::os {

/// This process's id. Comparing it with a stored one shows whether this is a forked child.
std::uint64_t process_id();

/// Prevents the plug-in that holds this copy of softcu from ever being unloaded. Call it, with no
/// lock held, before giving another library or an exit handler a pointer to softcu's code.
void keep_own_code();

/// Makes exit call `handler`. If the main thread calls both this function and exit, the handler
/// runs before all static destructors. Otherwise it runs before those of the objects that exist by
/// now. The handler may be called more than once. Each copy of softcu can have only one handler.
void call_early_in_exit(void (*handler)());

}  // namespace softcu::os
