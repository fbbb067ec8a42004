#pragma once

namespace softcu::os {

/// Keeps softcu's work from having side effects that a CUDA call would not have. While this object
/// exists the thread cannot be cancelled, and afterwards errno and Windows' GetLastError are
/// restored.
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

/// While a ForkGuard exists, a fork in another thread waits, so that the child does not start with
/// a half-loaded library or a held lock. After some seconds the fork goes ahead anyway, and sets
/// `forked_mid_load` in the child's process block. This is not a mutex: many threads may hold a
/// guard at once, and guards nest. Windows has no fork, so nothing waits there.
class ForkGuard {
 public:
  ForkGuard();
  ~ForkGuard();  // NOLINT(performance-trivially-destructible): it is only so on Windows.
  ForkGuard(const ForkGuard&) = delete;
  ForkGuard& operator=(const ForkGuard&) = delete;

 private:
  Unobtrusive unobtrusive_;
};

/// Whether a lock's holder may no longer exist, so that waiting for it would hang. That is so in a
/// child whose fork stopped waiting for a guard, and on Windows once exit has ended the other
/// threads.
bool other_threads_are_gone();

/// Sleeps for a moment, for loops that poll something which another thread holds.
void pause_briefly();

}  // namespace softcu::os
