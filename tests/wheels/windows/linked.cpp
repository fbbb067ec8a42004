// An extension module that links NVRTC's DLL.
#include <Python.h>

// NOLINTBEGIN(readability-identifier-naming): NVIDIA and Python fix these names.
extern "C" int nvrtcVersion(int* major, int* minor);

PyMODINIT_FUNC PyInit_linked() {
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "linked"};
  int major = 0;
  int minor = 0;
  nvrtcVersion(&major, &minor);
  PyObject* module = PyModule_Create(&definition);
  PyModule_AddIntConstant(module, "major", major);
  return module;
}
// NOLINTEND(readability-identifier-naming)
