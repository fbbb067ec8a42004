// Reports what it finds, and falls back to the CPU. It knows nothing of softcu.
#include <nvrtc.h>

#include <cstdio>

__global__ void idle() {}

int main() {
  int major = 0;
  int minor = 0;
  if (nvrtcVersion(&major, &minor) == NVRTC_SUCCESS) std::printf("NVRTC %d.%d\n", major, minor);
  int devices = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&devices)) {
    std::printf("Using the CPU: %s\n", cudaGetErrorString(status));
    return 0;
  }
  idle<<<1, 1>>>();
  std::puts("Using the GPU");
  return cudaDeviceSynchronize();
}
