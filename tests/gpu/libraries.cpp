// Does real work in cuBLAS, cuFFT and cuSPARSE, and makes a real call in each other library. The
// arguments name the libraries to try. The handles are kept in globals, so that they are destroyed
// after the libraries' own globals.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cudnn.h>
#include <cufft.h>
#include <cufile.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <nccl.h>
#include <nvFatbin.h>
#include <nvJitLink.h>
#include <nvml.h>
#include <nvvm.h>

#include <cstring>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "check.hpp"

namespace {

struct AtExit {
  std::vector<std::function<void()>> steps;
  ~AtExit() {
    for (const auto& step : steps) step();
  }
} at_exit;

template <class Value>
Value* on_device(const std::vector<Value>& values) {
  void* memory = nullptr;
  CHECK(cudaMalloc(&memory, values.size() * sizeof(Value)));
  CHECK(cudaMemcpy(memory, values.data(), values.size() * sizeof(Value), cudaMemcpyHostToDevice));
  return static_cast<Value*>(memory);
}

std::string text_of(const float* device, std::size_t count) {
  std::vector<float> values(count);
  CHECK(cudaMemcpy(values.data(), device, count * sizeof(float), cudaMemcpyDeviceToHost));
  std::string text;
  for (const float value : values) text += " " + std::to_string(static_cast<int>(value));
  return text;
}

const float one = 1;
const float zero = 0;
constexpr const char* ptx =
    ".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n";

std::string blas() {
  cublasHandle_t handle = nullptr;
  CHECK(cublasCreate(&handle));
  at_exit.steps.emplace_back([=] { cublasDestroy(handle); });
  float* matrix = on_device<float>({1, 2, 3, 4});
  float* square = on_device<float>({0, 0, 0, 0});
  CHECK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, matrix, 2, matrix, 2, &zero,
                    square, 2));
  return text_of(square, 4);
}

std::string blas_lt() {
  cublasLtHandle_t handle = nullptr;
  cublasLtMatmulDesc_t product = nullptr;
  cublasLtMatrixLayout_t layout = nullptr;
  CHECK(cublasLtCreate(&handle));
  at_exit.steps.emplace_back([=] { cublasLtDestroy(handle); });
  CHECK(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CHECK(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, 2, 2, 2));
  float* matrix = on_device<float>({1, 2, 3, 4});
  float* square = on_device<float>({0, 0, 0, 0});
  CHECK(cublasLtMatmul(handle, product, &one, matrix, layout, matrix, layout, &zero, square, layout,
                       square, layout, nullptr, nullptr, 0, nullptr));
  return text_of(square, 4);
}

std::string fft() {
  cufftHandle plan = 0;
  CHECK(cufftPlan1d(&plan, 4, CUFFT_R2C, 1));
  at_exit.steps.emplace_back([=] { cufftDestroy(plan); });
  float* spectrum = on_device(std::vector<float>(6));
  CHECK(cufftExecR2C(plan, on_device<float>({1, 2, 3, 4}),
                     reinterpret_cast<cufftComplex*>(spectrum)));
  return text_of(spectrum, 6);
}

std::string sparse() {
  cusparseHandle_t handle = nullptr;
  cusparseSpMatDescr_t matrix = nullptr;
  cusparseDnVecDescr_t input = nullptr;
  cusparseDnVecDescr_t output = nullptr;
  float* result = on_device<float>({0, 0});
  CHECK(cusparseCreate(&handle));
  at_exit.steps.emplace_back([=] { cusparseDestroy(handle); });
  CHECK(cusparseCreateCsr(&matrix, 2, 2, 3, on_device<int>({0, 2, 3}), on_device<int>({0, 1, 1}),
                          on_device<float>({1, 2, 3}), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
  CHECK(cusparseCreateDnVec(&input, 2, on_device<float>({10, 100}), CUDA_R_32F));
  CHECK(cusparseCreateDnVec(&output, 2, result, CUDA_R_32F));
  CHECK(cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, input, &zero, output,
                     CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, on_device(std::vector<char>(4096))));
  return text_of(result, 2);
}

std::string solver() {
  cusolverDnHandle_t handle = nullptr;
  CHECK(cusolverDnCreate(&handle));
  at_exit.steps.emplace_back([=] { cusolverDnDestroy(handle); });
  float* matrix = on_device<float>({4, 2, 2, 10});
  int room = 0;
  CHECK(cusolverDnSpotrf_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, 2, matrix, 2, &room));
  CHECK(cusolverDnSpotrf(handle, CUBLAS_FILL_MODE_LOWER, 2, matrix, 2,
                         on_device(std::vector<float>(room + 1)), room, on_device<int>({0})));
  return text_of(matrix, 4);
}

std::string random_numbers() {
  curandGenerator_t generator = nullptr;
  CHECK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  at_exit.steps.emplace_back([=] { curandDestroyGenerator(generator); });
  float* values = on_device<float>({0, 0});
  CHECK(curandGenerateNormal(generator, values, 2, 50.5F, 0.001F));
  return text_of(values, 2);
}

std::string dnn() {
  cudnnHandle_t handle = nullptr;
  cudnnTensorDescriptor_t tensor = nullptr;
  CHECK(cudnnCreate(&handle));
  at_exit.steps.emplace_back([=] { cudnnDestroy(handle); });
  CHECK(cudnnCreateTensorDescriptor(&tensor));
  CHECK(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 1, 1, 2));
  float* values = on_device<float>({3, 4});
  const float two = 2;
  CHECK(cudnnScaleTensor(handle, tensor, values, &two));
  return text_of(values, 2);
}

std::string collective() {
  int version = 0;
  CHECK(ncclGetVersion(&version));
  return " " + std::to_string(version / 10000);
}

std::string management() {
  unsigned count = 0;
  CHECK(nvmlInit());
  CHECK(nvmlDeviceGetCount(&count));
  CHECK(nvmlShutdown());
  return count > 0 ? " sees a GPU" : " sees none";
}

std::string file() {
  int version = 0;
  CHECK(cuFileGetVersion(&version).err);
  return " " + std::to_string(version / 1000);
}

std::string vm() {
  int major = 0;
  int ignored = 0;
  CHECK(nvvmIRVersion(&major, &ignored, &ignored, &ignored));
  return " " + std::to_string(major);
}

std::string jit_link() {
  nvJitLinkHandle handle = nullptr;
  const char* options[] = {"-arch=sm_80"};
  CHECK(nvJitLinkCreate(&handle, 1, options));
  CHECK(nvJitLinkAddData(handle, NVJITLINK_INPUT_PTX, ptx, std::strlen(ptx) + 1, "k"));
  CHECK(nvJitLinkComplete(handle));
  std::size_t size = 0;
  CHECK(nvJitLinkGetLinkedCubinSize(handle, &size));
  std::string cubin(size, '\0');
  CHECK(nvJitLinkGetLinkedCubin(handle, cubin.data()));
  return " " + cubin.substr(1, 3);
}

std::string fat_binary() {
  nvFatbinHandle handle = nullptr;
  const char* options[] = {"-compress=false"};
  CHECK(nvFatbinCreate(&handle, options, 1));
  CHECK(nvFatbinAddPTX(handle, ptx, std::strlen(ptx) + 1, "80", "k", nullptr));
  std::size_t size = 0;
  CHECK(nvFatbinSize(handle, &size));
  return size > std::strlen(ptx) ? " holds the PTX" : " is too small";
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const std::map<std::string, std::string (*)()> libraries = {
      {"cublas", blas},        {"cublasLt", blas_lt},      {"cufft", fft}, {"cusparse", sparse},
      {"cusolver", solver},    {"curand", random_numbers}, {"cudnn", dnn}, {"nccl", collective},
      {"nvml", management},    {"cufile", file},           {"nvvm", vm},   {"nvJitLink", jit_link},
      {"nvfatbin", fat_binary}};
  for (int index = 1; index < argc; ++index) {
    std::printf("%s%s\n", argv[index], libraries.at(argv[index])().c_str());
    std::fflush(stdout);
  }
}
