// Releasing the GIL, in threads that may outlive the interpreter.
#pragma once

#include <Python.h>

#include <chrono>
#include <thread>

namespace softcu::python {

/// Blocks the calling thread until the process ends.
///
/// Before Python 3.14, a daemon thread that asks for the GIL during exit is ended by unwinding its
/// stack, and that aborts the process at the first noexcept frame. So code that takes the GIL
/// catches the unwinding and calls this, which is what later Pythons do themselves.
[[noreturn]] inline void park_thread() {
  for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
}

class WithoutGil {
 public:
  WithoutGil() = default;
  [[gnu::always_inline]] ~WithoutGil() {
    try {
      PyEval_RestoreThread(thread_);
    } catch (...) {
      park_thread();
    }
  }
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};

}  // namespace softcu::python
