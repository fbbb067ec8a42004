#include <malloc.h>
#include <unistd.h>

#include <atomic>
#include <softcu/callback.hpp>
#include <stdexcept>

#include "lifetimes/scenario.hpp"

namespace {

using softcu::callback::enqueue;

std::atomic<int> runs;
std::atomic<int> frees;

/// Returns a move-only callable that counts its destruction.
auto counted() {
  const auto count = [](const int* freed) {
    delete freed;
    ++frees;
  };
  return [held = std::unique_ptr<int, decltype(count)>(new int, count)] { ++runs; };
}

void show(const char* when) {
  std::printf("%s: %d runs, %d frees\n", when, runs.load(), frees.load());
}

void hold_up(CUstream stream, unsigned microseconds) {
  REQUIRE(!enqueue(stream, [microseconds] { ::usleep(microseconds); }));
}

SCENARIO(callbacks_run_in_order) {
  CUstream stream = start_cuda();
  std::string order;
  void (*const function)() = [] { ++runs; };
  const auto named = [&] { return order += "named "; };
  REQUIRE(!enqueue(stream, named));
  REQUIRE(!enqueue(stream, function));
  REQUIRE(!enqueue(stream, *function));
  REQUIRE(!enqueue(stream, [] { throw std::runtime_error("out of paper"); }));
  REQUIRE(!enqueue(stream, [] { throw 7; }));
  REQUIRE(!enqueue(stream, [&, count = 0]() mutable { order += std::to_string(++count); }));
  REQUIRE(!enqueue(nullptr, counted()));
  CHECK(cuStreamSynchronize(stream));
  CHECK(cuStreamSynchronize(nullptr));
  show(order.c_str());
  std::puts(softcu::last_error().c_str());
}

SCENARIO(callback_is_freed_if_enqueueing_fails) {
  const std::optional<softcu::Error> error = enqueue(nullptr, counted());
  REQUIRE(error);
  show(error->cause.c_str());
}

SCENARIO(callback_is_freed_if_the_stream_fails) {
  CUstream stream = start_cuda();
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  CHECK(cuModuleLoadData(&module,
                         ".version 7.0\n.target sm_75\n.address_size 64\n"
                         ".visible .entry fail() { trap; }"));
  CHECK(cuModuleGetFunction(&kernel, module, "fail"));
  hold_up(stream, 300'000);
  CHECK(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, nullptr, nullptr));
  REQUIRE(!enqueue(stream, counted()));
  REQUIRE(cuStreamSynchronize(stream) != CUDA_SUCCESS);
  eventually([] { return frees > 0; });
  show("failed");
}

SCENARIO(callback_lives_as_long_as_its_graph) {
  CUstream stream = start_cuda();
  CUgraph graph = nullptr;
  CUgraphExec executable = nullptr;
  CHECK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  const bool is_captured = !enqueue(stream, counted());
  CHECK(cuStreamEndCapture(stream, &graph));
  CHECK(cuGraphInstantiate(&executable, graph, 0));
  CHECK(cuGraphDestroy(graph));
  for (int launch = 0; launch < 3; ++launch) CHECK(cuGraphLaunch(executable, stream));
  CHECK(cuStreamSynchronize(stream));
  show(is_captured ? "launched" : "refused");
  CHECK(cuGraphExecDestroy(executable));
  eventually([] { return frees > 0; });
  show("destroyed");
}

SCENARIO(many_callbacks_leak_nothing) {
  CUstream stream = start_cuda();
  const auto enqueue_many = [&](int count) {
    for (int index = 1; index <= count; ++index) {
      REQUIRE(!enqueue(stream, counted()));
      if (index % 500 == 0) CHECK(cuStreamSynchronize(stream));
    }
    return ::mallinfo2().uordblks;
  };
  const std::size_t before = enqueue_many(2000);
  const std::size_t after = enqueue_many(100'000);
  // Leaking even the smallest heap block for each callback would add 3,200,000 bytes.
  show(after < before + 400'000 ? "steady" : "growing");
}

SCENARIO(callbacks_from_many_threads) {
  CUstream stream = start_cuda();
  in_threads(64, [&](int) { REQUIRE(!enqueue(stream, counted())); });
  CHECK(cuStreamSynchronize(stream));
  show("done");
}

}  // namespace
