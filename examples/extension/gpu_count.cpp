// Ordinary CUDA code: nothing here knows of softcu.
#include <Python.h>
#include <cuda.h>

namespace {

PyObject* count(PyObject* /*module*/, PyObject* /*no_arguments*/) {
  int devices = 0;
  PyThreadState* thread = PyEval_SaveThread();
  CUresult result = cuInit(0);
  if (result == CUDA_SUCCESS) result = cuDeviceGetCount(&devices);
  PyEval_RestoreThread(thread);
  if (result == CUDA_SUCCESS) return PyLong_FromLong(devices);

  const char* reason = "unknown error";
  cuGetErrorString(result, &reason);
  return PyErr_Format(PyExc_RuntimeError, "no GPU: %s", reason);
}

PyMethodDef functions[] = {{"count", count, METH_NOARGS, "The number of GPUs."}, {}};
PyModuleDef definition = {PyModuleDef_HEAD_INIT, "gpu_count", nullptr, 0, functions};

}  // namespace

PyMODINIT_FUNC PyInit_gpu_count() { return PyModuleDef_Init(&definition); }
