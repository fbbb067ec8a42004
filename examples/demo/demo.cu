// An ordinary CUDA program, with no softcu call in it. It computes the square of (2A + 1): a kernel
// doubles A, a kernel compiled by NVRTC adds 1, and cuBLAS multiplies. Without a GPU, the CPU does.
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <nvrtc.h>

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

namespace {

constexpr int side = 64;
constexpr int count = side * side;
using Matrix = std::vector<float>;

constexpr const char* add_one_source = R"(
extern "C" __global__ void add_one(float* values) { values[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
)";

__global__ void twice(float* values) { values[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }

void check(int status, const char* call) {
  if (status == 0) return;
  std::fprintf(stderr, "%s failed with %d\n", call, status);
  std::exit(1);
}
#define CHECK(call) check(call, #call)

/// A cubin, or "" without NVRTC.
std::string compile(int architecture) {
  nvrtcProgram program = nullptr;
  const nvrtcResult result =
      nvrtcCreateProgram(&program, add_one_source, "add_one.cu", 0, nullptr, nullptr);
  if (result != NVRTC_SUCCESS) {
    std::printf("No NVRTC: %s\n", nvrtcGetErrorString(result));
    return "";
  }
  const std::string flag = "-arch=sm_" + std::to_string(architecture);
  const char* flags[] = {flag.c_str()};
  CHECK(nvrtcCompileProgram(program, 1, flags));
  std::size_t size = 0;
  CHECK(nvrtcGetCUBINSize(program, &size));
  std::string cubin(size, '\0');
  CHECK(nvrtcGetCUBIN(program, &cubin[0]));
  CHECK(nvrtcDestroyProgram(&program));
  std::printf("NVRTC compiled add_one for sm_%d: %zu bytes\n", architecture, size);
  return cubin;
}

/// "" if there is a GPU to use.
std::string why_no_gpu() {
  const char* reason = nullptr;
  const CUresult driver = cuInit(0);
  if (driver != CUDA_SUCCESS) {
    return cuGetErrorString(driver, &reason) == CUDA_SUCCESS ? reason : "the driver did not start";
  }
  int devices = 0;
  const cudaError_t runtime = cudaGetDeviceCount(&devices);
  return runtime == cudaSuccess ? "" : cudaGetErrorString(runtime);
}

Matrix on_cpu(Matrix input) {
  for (float& value : input) value = 2 * value + 1;
  Matrix square(count);
  for (int at = 0; at < count; ++at) {
    for (int k = 0; k < side; ++k)
      square[at] += input[at % side + k * side] * input[k + at / side * side];
  }
  return square;
}

Matrix on_gpu(const Matrix& input, const std::string& cubin) {
  constexpr std::size_t bytes = sizeof(float) * count;
  float* values = nullptr;
  float* square = nullptr;
  CHECK(cudaMalloc(&values, bytes));
  CHECK(cudaMalloc(&square, bytes));
  CHECK(cudaMemcpy(values, input.data(), bytes, cudaMemcpyHostToDevice));

  twice<<<side, side>>>(values);
  CHECK(cudaGetLastError());

  CUmodule module = nullptr;
  CUfunction add_one = nullptr;
  void* arguments[] = {&values};
  CHECK(cuModuleLoadData(&module, cubin.data()));
  CHECK(cuModuleGetFunction(&add_one, module, "add_one"));
  CHECK(cuLaunchKernel(add_one, side, 1, 1, side, 1, 1, 0, nullptr, arguments, nullptr));

  cublasHandle_t blas = nullptr;
  const float one = 1;
  const float zero = 0;
  CHECK(cublasCreate(&blas));
  CHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &one, values, side, values,
                    side, &zero, square, side));

  Matrix result(count);
  CHECK(cudaMemcpy(result.data(), square, bytes, cudaMemcpyDeviceToHost));
  CHECK(cublasDestroy(blas));
  CHECK(cuModuleUnload(module));
  CHECK(cudaFree(values));
  CHECK(cudaFree(square));
  return result;
}

void report(const char* where, const Matrix& result) {
  std::printf("Computed on %s: the sum is %.0f\n", where,
              std::accumulate(result.begin(), result.end(), 0.0));
}

}  // namespace

int main() {
  Matrix input(count);
  for (int at = 0; at < count; ++at)
    input[at] = static_cast<float>(at % 7);  // Small, so all is exact.

  const std::string reason = why_no_gpu();
  cudaDeviceProp gpu{};
  if (reason.empty()) CHECK(cudaGetDeviceProperties(&gpu, 0));
  const std::string cubin = compile(reason.empty() ? gpu.major * 10 + gpu.minor : 80);
  if (!reason.empty()) std::printf("No GPU: %s\n", reason.c_str());
  if (!reason.empty() || cubin.empty()) {
    report("the CPU", on_cpu(input));
    return 0;
  }
  const Matrix result = on_gpu(input, cubin);
  report(gpu.name, result);
  const bool is_right = result == on_cpu(input);
  std::puts(is_right ? "It matches the CPU's result" : "It DIFFERS from the CPU's result");
  return is_right ? 0 : 1;
}
