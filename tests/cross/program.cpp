// A program that knows nothing of softcu. It compiles a kernel if it can, and otherwise falls back
// to the CPU.
#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <cstdio>
#include <string>

int main() {
  int devices = -1;
  const cudaError_t error = cudaGetDeviceCount(&devices);
  std::printf("runtime: %s\n", cudaGetErrorName(error));

  const char* source = R"(extern "C" __global__ void wave(float* x) { *x = sinf(*x); })";
  nvrtcProgram program = nullptr;
  const nvrtcResult created = nvrtcCreateProgram(&program, source, "wave.cu", 0, nullptr, nullptr);
  if (created != NVRTC_SUCCESS) {
    std::printf("CPU path, with %d devices: %s\n", devices, nvrtcGetErrorString(created));
    return 0;
  }
  int major = 0;
  int minor = 0;
  std::size_t size = 0;
  nvrtcVersion(&major, &minor);
  if (nvrtcCompileProgram(program, 0, nullptr) != NVRTC_SUCCESS) return 1;
  nvrtcGetPTXSize(program, &size);
  std::string ptx(size, '\0');
  nvrtcGetPTX(program, ptx.data());
  std::printf("NVRTC %d.%d\n%s", major, minor, ptx.c_str());
  return nvrtcDestroyProgram(&program);
}
