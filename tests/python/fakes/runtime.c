// A runtime that keeps a last error for each thread. conftest.py adds every other function.
// NOLINTBEGIN(misc-unused-parameters): they have NVIDIA's prototypes.
#include <stddef.h>

enum { out_of_memory = 2, invalid_device = 101, invalid_handle = 400, not_ready = 600 };

static _Thread_local int last_error;

static int fail(int status) { return last_error = status; }

int peeks;
int cudaPeekAtLastError(void) {
  ++peeks;
  return last_error;
}

int cudaGetLastError(void) {
  const int status = last_error;
  last_error = 0;
  return status;
}

int cudaMalloc(void** pointer, size_t size) { return size >> 40U != 0 ? fail(out_of_memory) : 0; }
int cudaSetDevice(int device) { return device != 0 ? fail(invalid_device) : 0; }
int cudaLaunchHostFunc(void* stream, void* function, void* data) { return fail(invalid_handle); }

// As in the real one, this is not kept as an error.
int cudaStreamQuery(void* stream) { return not_ready; }
// NOLINTEND(misc-unused-parameters)
