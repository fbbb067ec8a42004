// The runtime's two functions that queue a host callback, built on the fake driver.
#include <cuda.h>
#include <cuda_runtime_api.h>

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  cuInit(0);
  return static_cast<cudaError_t>(cuLaunchHostFunc(stream, function, data));
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data,
                                  unsigned flags) {
  cuInit(0);
  return static_cast<cudaError_t>(
      cuStreamAddCallback(stream, reinterpret_cast<CUstreamCallback>(function), data, flags));
}
