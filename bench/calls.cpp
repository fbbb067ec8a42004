// The cheapest calls that there are, where the cost of getting there shows most.
#include <benchmark/benchmark.h>
#include <cuda_runtime_api.h>
#include <nvrtc.h>

namespace {

template <class Call>
void measure(benchmark::State& state, Call call) {
  call();  // The first one loads the library.
  while (state.KeepRunningBatch(4)) {
    for (int repeat = 0; repeat < 4; ++repeat) benchmark::DoNotOptimize(call());
  }
}

int first;
int second;
BENCHMARK_CAPTURE(measure, nvrtcVersion, [] { return nvrtcVersion(&first, &second); });
BENCHMARK_CAPTURE(measure, cudaRuntimeGetVersion, [] { return cudaRuntimeGetVersion(&first); });
BENCHMARK_CAPTURE(measure, cudaGetDevice, [] { return cudaGetDevice(&first); });
BENCHMARK_CAPTURE(measure, cudaGetLastError, [] { return cudaGetLastError(); });
BENCHMARK_CAPTURE(measure, cudaFree, [] { return cudaFree(nullptr); });

}  // namespace

BENCHMARK_MAIN();
