#pragma once

#include <atomic>
#include <chrono>

#include "os/fork_guard.hpp"

namespace softcu::os {

/// A scoped spin lock on a flag in the memory that copies of softcu share. A std::mutex would tie
/// that memory's layout to one C++ library, and could not stop waiting for a holder that no longer
/// exists. The lock converts to false if it was not acquired.
class SharedLock {
 public:
  using Clock = std::chrono::steady_clock;

  /// With a null flag, the lock is not acquired.
  explicit SharedLock(std::atomic<bool>* flag,
                      Clock::time_point deadline = Clock::time_point::max())
      : flag_(flag) {
    while (flag_ != nullptr && flag_->exchange(true, std::memory_order_acquire)) {
      if (other_threads_are_gone() || Clock::now() > deadline) flag_ = nullptr;
      pause_briefly();
    }
  }
  ~SharedLock() {
    if (flag_ != nullptr) flag_->store(false, std::memory_order_release);
  }
  SharedLock(const SharedLock&) = delete;
  SharedLock& operator=(const SharedLock&) = delete;

  explicit operator bool() const { return flag_ != nullptr; }

 private:
  ForkGuard fork_guard_;
  std::atomic<bool>* flag_;
};

}  // namespace softcu::os
