// Has a kernel, which is registered before main, and calls that it does not get to.
#include <cuda_runtime_api.h>
#include <nvrtc.h>

__global__ void kernel() {}

int main(int argc, char** /*argv*/) {
  int number = 0;
  return argc > 1 && cudaGetDeviceCount(&number) == cudaSuccess &&
                 nvrtcVersion(&number, &number) == NVRTC_SUCCESS
             ? 1
             : 0;
}
