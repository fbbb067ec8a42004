#pragma once

namespace softcu::os {

/// While one lives, the main thread's exit waits before it runs any destructor. Those would tear a
/// library down while its constructors are still running. Once exit has begun, making one stalls
/// for some seconds, which the process outlives only if it is waiting for this very thread.
///
/// It does nothing on Windows, where exit first ends the other threads.
class ExitGuard {
 public:
  ExitGuard();
  ~ExitGuard();  // NOLINT(performance-trivially-destructible): it is only so on Windows.
  ExitGuard(const ExitGuard&) = delete;
  ExitGuard& operator=(const ExitGuard&) = delete;

 private:
  [[maybe_unused]] void* held_ = nullptr;
};

}  // namespace softcu::os
