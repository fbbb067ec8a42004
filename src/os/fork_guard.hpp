#pragma once

namespace softcu::os {

/// Hides softcu's work from the calling thread, as callers of CUDA expect: while one lives the
/// thread cannot be cancelled, and afterwards errno, or Windows' GetLastError, is as it was.
class Unobtrusive {
 public:
  Unobtrusive();
  ~Unobtrusive();
  Unobtrusive(const Unobtrusive&) = delete;
  Unobtrusive& operator=(const Unobtrusive&) = delete;

 private:
  int saved_errno_;
  int saved_state_ = 0;
};

/// While one lives, a fork in another thread waits, so that no child starts with a library half
/// loaded or a lock held. After some seconds the fork goes on, and the child's process block is
/// marked. It is no lock: any number may live at once, and they nest. Windows has no fork.
class ForkGuard {
 public:
  ForkGuard();
  ~ForkGuard();  // NOLINT(performance-trivially-destructible): it is only so on Windows.
  ForkGuard(const ForkGuard&) = delete;
  ForkGuard& operator=(const ForkGuard&) = delete;

 private:
  Unobtrusive unobtrusive_;
};

/// Whether a lock may have lost its holder: in a child whose fork could not wait, or once Windows
/// has ended the other threads of a process that exits.
bool other_threads_are_gone();

/// Sleeps for a moment, between two looks at something that another thread holds.
void pause_briefly();

}  // namespace softcu::os
