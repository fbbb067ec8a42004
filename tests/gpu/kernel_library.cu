// Serves as a plug-in, and as a shared library whose kernel the executable launches.
#include "check.hpp"

__device__ int base = 100;

__global__ void next_value(int* value) { *value = ++base; }

extern "C" const void* library_kernel() { return reinterpret_cast<const void*>(next_value); }

extern "C" int library_launch() {
  int* value = nullptr;
  CHECK(cudaMalloc(&value, sizeof *value));
  next_value<<<1, 1>>>(value);
  int result = 0;
  CHECK(cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(value));
  return result;
}
