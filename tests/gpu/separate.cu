// -rdc=true: device code from another file, and a kernel that launches a kernel.
#include "check.hpp"

__device__ int biased(int value);
__device__ int result;

__global__ void child(int value) { result = biased(value); }
// NOLINTNEXTLINE(modernize-use-nullptr): the null stream that it reports is the compiler's own.
__global__ void parent() { child<<<1, 1>>>(2); }

int main() {
  parent<<<1, 1>>>();
  CHECK(cudaGetLastError());
  int value = 0;
  CHECK(cudaMemcpyFromSymbol(&value, result, sizeof value));
  std::printf("result %d\n", value);
}
