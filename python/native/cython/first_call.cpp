// Handles a stub's first call, which may come from any thread.
//
// A first call that succeeds never waits for the GIL, because the thread that holds it may be
// waiting for the caller. If the call fails on a Python thread, it takes the GIL and raises;
// Cython's code would take the GIL next anyway, to check for an exception. Any other thread has
// nowhere to store an exception, and gets the library's own status code for the failure.
#include "core.hpp"
#include "cython/stubs.hpp"

namespace softcu::python::cython {
namespace {

/// Null on a thread that Python does not know, and once Python has begun to exit.
PyThreadState* python_thread() {
  return Py_IsInitialized() != 0 ? PyGILState_GetThisThreadState() : nullptr;
}

PyThreadState* thread_with_gil() {
#if PY_VERSION_HEX >= 0x030D0000
  return PyThreadState_GetUnchecked();
#else
  return _PyThreadState_UncheckedGet();
#endif
}

Found find_with_gil(const Function& function) {
  const nb::error_scope pending;  // The caller may be cleaning up after an exception.
  return searching([&] { return find(function); });
}

void set_exception(const Found& found) {
  PyErr_Clear();
  const nb::object type =
      found.has_library ? nb::module_::import_("softcu").attr("Error")
                        : nb::module_::import_("softcu.pathfinder").attr("DynamicLibNotFoundError");
  PyErr_SetObject(type.ptr(), type(to_text(found.error.cause), to_text(found.error.fix)).ptr());
}

FirstCall without_exception(const Module& module, const Found& found) {
  return {found.address, found.has_library ? module.unsupported : module.absent};
}

/// Searches once more with the GIL before raising, since sys.path may have changed after the module
/// was imported.
FirstCall find_or_raise(const Function& function) {
  const PyGILState_STATE state = PyGILState_Ensure();
  void* address = nullptr;
  try {
    const Found found = find_with_gil(function);
    address = found.address;
    if (address == nullptr) set_exception(found);
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  }
  PyGILState_Release(state);
  return {address, function.module.raised};
}

}  // namespace

FirstCall prepare_first_call(const Function& function, bool may_raise) noexcept {
  try {
    const PyThreadState* thread = python_thread();
    // PyGILState_Check cannot be used: it is true on every thread once a subinterpreter exists.
    const bool holds_gil = thread != nullptr && thread == thread_with_gil();
    const Found found = holds_gil ? find_with_gil(function) : find(function);
    const bool raises = may_raise && function.module.raised != bind::status::success;
    if (found.address == nullptr && raises && thread != nullptr) return find_or_raise(function);
    return without_exception(function.module, found);
  } catch (const std::exception&) {
    return {nullptr, function.module.absent};
  } catch (...) {
    park_thread();
  }
}

}  // namespace softcu::python::cython
