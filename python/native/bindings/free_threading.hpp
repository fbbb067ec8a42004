// Support for free-threaded Python. docs/python-internals.md says what protects each piece of
// shared state when there is no GIL.
#pragma once

#include <unordered_map>

#include "parts.hpp"

namespace softcu::python {

#ifdef Py_GIL_DISABLED
constexpr bool is_free_threaded = true;
#define SOFTCU_GIL_OR_PER_THREAD thread_local
#else
constexpr bool is_free_threaded = false;
#define SOFTCU_GIL_OR_PER_THREAD static
#endif

/// Makes an object immortal in free-threaded Python. Use it for an object that is never freed and
/// that all threads use, since counting its references would make them contend for a cache line.
inline nb::object immortal(nb::object object) {
  // Free-threaded Python treats a count above 32 bits as a request for immortality.
  if (is_free_threaded && object.is_valid()) Py_SET_REFCNT(object.ptr(), Py_ssize_t{1} << 33U);
  return object;
}

/// A thread-safe cache of one value for each Python class. It keeps the classes alive.
template <class Value>
class ClassCache {
 public:
  /// `work_out` may run Python code, so no lock is held meanwhile.
  template <class WorkOut>
  Value get(PyObject* python_class, WorkOut work_out) {
    {
      const nb::ft_lock_guard lock(mutex_);
      if (const auto found = known_.find(python_class); found != known_.end()) return found->second;
    }
    const Value value = work_out();
    const nb::ft_lock_guard lock(mutex_);
    if (known_.emplace(python_class, value).second) Py_INCREF(python_class);
    return value;
  }

 private:
  nb::ft_mutex mutex_;
  std::unordered_map<PyObject*, Value> known_;
};

}  // namespace softcu::python
