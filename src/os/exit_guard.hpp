#pragma once

namespace softcu::os {

/// Keeps the process from exiting while this thread loads a library.
///
/// If the main thread called exit during the load, exit would run the library's destructors while
/// its constructors were still running. So while any ExitGuard exists, the main thread's exit waits
/// before it runs any destructor.
///
/// Once exit has begun, constructing a guard blocks for a few seconds, during which the process
/// normally ends. If it is still alive then, exit is probably waiting for this very thread, so the
/// load goes ahead.
///
/// The guard does nothing on Windows, where exit first ends the other threads.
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
