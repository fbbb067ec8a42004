// An ordinary HIP program: it compiles a kernel, and looks for a GPU.
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#include <cstdio>
#include <string>

namespace {

void compile() {
  const char* source = R"(extern "C" __global__ void answer(int* result) { *result = 42; })";
  const char* options[] = {"--gpu-architecture=gfx90a"};
  hiprtcProgram program = nullptr;
  hiprtcResult result = hiprtcCreateProgram(&program, source, "answer.hip", 0, nullptr, nullptr);
  if (result == HIPRTC_SUCCESS) result = hiprtcCompileProgram(program, 1, options);
  if (result != HIPRTC_SUCCESS) {
    std::printf("no compiler: %s\n", hiprtcGetErrorString(result));
    return;
  }
  std::size_t size = 0;
  hiprtcGetCodeSize(program, &size);
  std::string code(size, '\0');
  hiprtcGetCode(program, code.data());
  const auto holds = [&](const char* text) { return code.find(text) != std::string::npos; };
  std::printf("compiled %s\n", holds("gfx90a") && holds("answer.kd") ? "for gfx90a" : "nothing");
  hiprtcDestroyProgram(&program);
}

}  // namespace

int main() {
  compile();
  int count = -1;
  const hipError_t counted = hipGetDeviceCount(&count);
  std::printf("%s: %s\n", hipGetErrorName(counted), hipGetErrorString(counted));
  hipDeviceProp_t properties;
  std::printf("properties: %d\n", hipGetDeviceProperties(&properties, 0));
}
