// The beginnings and ends of processes and plug-ins.
#pragma once

#include <cstdint>

namespace softcu::os {

/// It differs in a forked child.
std::uint64_t process_id();

/// Keeps the plug-in that holds this copy of softcu from being unloaded, since another library or
/// an exit handler now points at its code. Call it with no lock held.
void keep_own_code();

/// Has exit call `handler`: before all static destructors if the main thread calls both this and
/// exit, and else before those of the objects that exist by now. It may be called several times.
/// Each copy of softcu has room for one handler.
void call_early_in_exit(void (*handler)());

}  // namespace softcu::os
