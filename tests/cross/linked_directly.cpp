// A program that links CUDA 13's runtime in the usual way, and so cannot start without it.
#include <cuda_runtime_api.h>

#include <cstdio>

int main() {
  int version = 0;
  cudaRuntimeGetVersion(&version);
  std::puts("started");
}
