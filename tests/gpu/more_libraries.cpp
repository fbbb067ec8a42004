// Real work in each library that only some programs use. test_gpu.py links this against the
// machine's own copies, once directly and once under `softcu build`. The arguments name those to
// try.
#include <cuda_runtime_api.h>
#include <cufftw.h>
#include <cupti_callbacks.h>
#include <cusolverMg.h>
#include <cusparseLt.h>
#include <nppi_arithmetic_and_logical_operations.h>
#include <nppi_support_functions.h>
#include <nvjpeg.h>

#include <array>
#include <map>
#include <string>
#include <vector>

#include "check.hpp"

namespace {

constexpr int side = 16;

Npp8u* grey_image(int value, int& step) {
  Npp8u* image = nppiMalloc_8u_C1(side * 3, side, &step);
  CHECK(cudaMemset(image, value, static_cast<std::size_t>(step) * side));
  return image;
}

std::string first_pixel(const Npp8u* image) {
  Npp8u pixel = 0;
  CHECK(cudaMemcpy(&pixel, image, 1, cudaMemcpyDeviceToHost));
  return " " + std::to_string(pixel);
}

/// NPP takes the size and the stream context by value, and the context goes on the stack.
std::string images() {
  int step = 0;
  Npp8u* image = grey_image(30, step);
  NppStreamContext context{};
  context.nMultiProcessorCount = 1;
  context.nMaxThreadsPerBlock = context.nMaxThreadsPerMultiProcessor = 1024;
  CHECK(nppiAddC_8u_C1IRSfs_Ctx(12, image, step, {side, side}, 0, context));
  return first_pixel(image);
}

std::string jpeg() {
  nvjpegHandle_t handle = nullptr;
  nvjpegEncoderState_t encoder = nullptr;
  nvjpegEncoderParams_t settings = nullptr;
  CHECK(nvjpegCreateSimple(&handle));
  CHECK(nvjpegEncoderStateCreate(handle, &encoder, nullptr));
  CHECK(nvjpegEncoderParamsCreate(handle, &settings, nullptr));
  CHECK(nvjpegEncoderParamsSetSamplingFactors(settings, NVJPEG_CSS_444, nullptr));
  int step = 0;
  nvjpegImage_t image{};
  image.channel[0] = grey_image(128, step);
  image.pitch[0] = static_cast<std::size_t>(step);
  CHECK(
      nvjpegEncodeImage(handle, encoder, settings, &image, NVJPEG_INPUT_RGBI, side, side, nullptr));
  std::vector<unsigned char> bytes(1 << 16);
  std::size_t size = bytes.size();
  CHECK(nvjpegEncodeRetrieveBitstream(handle, encoder, bytes.data(), &size, nullptr));
  CHECK(cudaDeviceSynchronize());

  nvjpegJpegState_t decoder = nullptr;
  CHECK(nvjpegJpegStateCreate(handle, &decoder));
  image.channel[0] = grey_image(0, step);
  CHECK(nvjpegDecode(handle, decoder, bytes.data(), size, NVJPEG_OUTPUT_RGBI, &image, nullptr));
  return first_pixel(image.channel[0]);
}

std::string tracing() {
  static int calls = 0;
  CUpti_SubscriberHandle subscriber = nullptr;
  const auto count = [](void*, CUpti_CallbackDomain, CUpti_CallbackId, const void*) { ++calls; };
  CHECK(cuptiSubscribe(&subscriber, count, nullptr));
  CHECK(cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API));
  CHECK(cudaDeviceSynchronize());
  CHECK(cuptiUnsubscribe(subscriber));
  return " " + std::to_string(calls);  // Once on entry, and once on exit
}

std::string fftw() {
  std::array<float, 4> signal = {1, 2, 3, 4};
  fftwf_complex spectrum[3] = {};
  fftwf_execute(fftwf_plan_dft_r2c_1d(4, signal.data(), spectrum, FFTW_ESTIMATE));
  return " " + std::to_string(static_cast<int>(spectrum[0][0])) + " " +
         std::to_string(static_cast<int>(spectrum[1][1]));
}

std::string solver() {
  cusolverMgHandle_t handle = nullptr;
  int device = 0;
  cudaLibMgGrid_t grid = nullptr;
  CHECK(cusolverMgCreate(&handle));
  CHECK(cusolverMgDeviceSelect(handle, 1, &device));
  CHECK(cusolverMgCreateDeviceGrid(&grid, 1, 1, &device, CUDALIBMG_GRID_MAPPING_COL_MAJOR));
  return grid != nullptr ? " has a grid" : " has none";
}

std::string sparse() {
  cusparseLtHandle_t handle{};
  CHECK(cusparseLtInit(&handle));
  return std::string(" ") + cusparseLtGetErrorName(cusparseLtDestroy(&handle));
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const std::map<std::string, std::string (*)()> libraries = {
      {"npp", images},  {"nvjpeg", jpeg},       {"cupti", tracing},
      {"cufftw", fftw}, {"cusolverMg", solver}, {"cusparseLt", sparse}};
  for (int index = 1; index < argc; ++index)
    std::printf("%s%s\n", argv[index], libraries.at(argv[index])().c_str());
}
