// Launches a shared library's kernel, though the library itself never calls CUDA.
#include "check.hpp"

extern "C" const void* library_kernel();

int main() {
  int* value = nullptr;
  CHECK(cudaMalloc(&value, sizeof *value));
  void* arguments[] = {&value};
  CHECK(cudaLaunchKernel(library_kernel(), 1, 1, arguments, 0, nullptr));
  int result = 0;
  CHECK(cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost));
  std::printf("value %d\n", result);
}
