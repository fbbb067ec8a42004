// A global that is made before CUDA is loaded, and so destroyed after CUDA's own exit handlers.
#include <cublas_v2.h>

#include "check.hpp"

struct Resources {
  void* memory = nullptr;
  cudaStream_t stream = nullptr;
  cublasHandle_t blas = nullptr;

  ~Resources() {
    cublasDestroy(blas);
    CHECK(cudaStreamDestroy(stream));
    CHECK(cudaFree(memory));
    CHECK(cudaGetLastError());
    std::puts("freed");
  }
} resources;

__global__ void touch(int* memory) { *memory = 1; }

int main() {
  CHECK(cudaMalloc(&resources.memory, 1024));
  CHECK(cudaStreamCreate(&resources.stream));
  CHECK(cublasCreate(&resources.blas));
  touch<<<1, 1, 0, resources.stream>>>(static_cast<int*>(resources.memory));
  CHECK(cudaDeviceSynchronize());
}
