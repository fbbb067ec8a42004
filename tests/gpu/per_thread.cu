// Built with --default-stream per-thread. Only then can stream 0 be captured, and differ by thread.
#include <cuda.h>

#include <thread>

#include "check.hpp"

__device__ int launches;

__global__ void count() { ++launches; }

int main() {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CHECK(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  count<<<1, 1>>>();
  CHECK(cudaStreamEndCapture(nullptr, &graph));
  CHECK(cudaGraphInstantiate(&executable, graph, 0));
  for (int round = 0; round < 3; ++round) CHECK(cudaGraphLaunch(executable, nullptr));
  int value = 0;
  CHECK(cudaMemcpyFromSymbol(&value, launches, sizeof value));

  unsigned long long mine = 0;
  unsigned long long theirs = 0;
  CHECK(cuStreamGetId(nullptr, &mine));
  std::thread([&] { CHECK(cudaStreamGetId(nullptr, &theirs)); }).join();
  std::printf("launches %d, streams %s\n", value, mine != theirs ? "differ" : "are one");
}
