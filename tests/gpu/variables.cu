// Templates, and each kind of variable that nvcc registers.
#include "check.hpp"

__constant__ int factor;
__device__ int total;
__managed__ int managed_total = 5;

template <class Value, int offset>
__global__ void accumulate(Value step) {
  atomicAdd(&total, static_cast<int>(step * factor) + offset);
  atomicAdd(&managed_total, 1);
}

int main() {
  managed_total += 10;  // This comes before any call, so it is what loads the runtime.
  const int three = 3;
  CHECK(cudaMemcpyToSymbol(factor, &three, sizeof three));
  accumulate<int, 1><<<2, 4>>>(2);
  accumulate<double, 100><<<1, 2>>>(1.5);
  CHECK(cudaDeviceSynchronize());
  int result = 0;
  CHECK(cudaMemcpyFromSymbol(&result, total, sizeof result));
  std::printf("total %d, managed %d\n", result, managed_total);
}
