// Prints the outcome of one launch, for whatever architectures it was built.
#include <cstdio>

__global__ void answer(int* result) { *result = 42; }

int main() {
  int* result = nullptr;
  cudaError_t status = cudaMallocManaged(&result, sizeof *result);
  if (status == cudaSuccess) {
    answer<<<1, 1>>>(result);
    status = cudaGetLastError();
  }
  if (status == cudaSuccess) status = cudaDeviceSynchronize();
  std::puts(status == cudaSuccess && *result != 42 ? "wrong" : cudaGetErrorName(status));
}
