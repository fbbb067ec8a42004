#pragma once

namespace softcu::os {

/// While one lives, a fork in another thread waits, so that no child starts with a library half
/// loaded or a lock held. After some seconds the fork goes on, and the child's process block is
/// marked. It is no lock: any number may live at once, and they nest.
///
/// It also holds off thread cancellation and restores errno, as callers of CUDA expect neither.
/// Windows has no fork, so there it only restores errno and GetLastError.
class ForkGuard {
 public:
  ForkGuard();
  ~ForkGuard();
  ForkGuard(const ForkGuard&) = delete;
  ForkGuard& operator=(const ForkGuard&) = delete;

 private:
  int saved_errno_;
  int saved_state_ = 0;
};

/// Whether a lock may have lost its holder: in a child whose fork could not wait, or once Windows
/// has ended the other threads of a process that exits.
bool other_threads_are_gone();

/// Sleeps for a moment, between two looks at something that another thread holds.
void pause_briefly();

}  // namespace softcu::os
