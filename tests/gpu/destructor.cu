// A global that is made before CUDA is loaded, and so destroyed after CUDA's own exit handlers.
#include <cublas_v2.h>

#include "check.hpp"

struct Resources {
  void* memory = nullptr;
  cudaStream_t stream = nullptr;
  cublasHandle_t blas = nullptr;

  ~Resources() {
    std::printf("free %d, ", cudaFree(memory));
    std::printf("destroy %d, ", cudaStreamDestroy(stream));
    std::printf("last %d\n", cudaGetLastError());
    cublasDestroy(blas);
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
