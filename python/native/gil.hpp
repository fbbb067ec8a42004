// Releasing the GIL, in threads that may outlive the interpreter.
#pragma once

#include <Python.h>

#include <chrono>
#include <thread>

namespace softcu::python {

/// Before 3.14, Python ends a daemon thread that asks for the GIL during exit by unwinding its
/// stack, which aborts the process at the first noexcept frame. A handler for that calls this, and
/// the thread then waits for the end of the process, as it does in later Pythons.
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
