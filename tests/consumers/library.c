/* A shared library in C, with a copy of softcu of its own. */
#include <cuda_runtime_api.h>

int library_runtime_version(void) {
  int version = -1;
  cudaRuntimeGetVersion(&version);
  return version;
}
