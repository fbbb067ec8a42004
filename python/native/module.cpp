#include "parts.hpp"

namespace {

/// The module's dictionary after the first import. A tool that restores sys.modules causes a second
/// import, but the classes can be registered only once, so that import gets these same objects.
PyObject* names;

}  // namespace

NB_MODULE(_native, module) {
  using namespace softcu::python;
  if (names != nullptr) {
    if (PyDict_Merge(PyModule_GetDict(module.ptr()), names, 0) != 0) throw nb::python_error();
    return;
  }
  // Descriptions of types and functions last as long as the process, like the libraries.
  nb::set_leak_warnings(false);
  // `thrown` is null if Python is unwinding this thread at exit; see park_thread.
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    if (!thrown) park_thread();
    std::rethrow_exception(thrown);
  });
  module.attr("version") = SOFTCU_VERSION;
  add_search(module);
  add_command(module);
  add_doctor(module);
  add_preload(module);
  add_jit(module);
  add_cufile(module);
  add_callbacks(module);
  add_binding(module);
  add_capsules(module);
  add_lazy_module(module);
  add_types(module);
  add_buffers(module);
  add_memory(module);
  add_fields(module);
  add_functions(module);
  names = PyDict_Copy(PyModule_GetDict(module.ptr()));
  Py_AtExit([] { names = nullptr; });
}
