// One copy of softcu, with a kernel. The host and the plug-in are each built from this file,
// against their own release of softcu.
#include "released/copy.hpp"

#include <cuda_runtime_api.h>

#include <cstdio>
#include <softcu/softcu.hpp>

#include "link/module.hpp"

namespace {

const Module module(ROLE);

std::string answer(const std::string& step, const std::string& argument) {
  if (step == "configure") {
    const auto error = softcu::configure({{argument}, 0});
    return error ? error->message() : "configured";
  }
  if (step == "find") {
    const auto found = softcu::find("cudart");
    return found ? found->path : found.error().message();
  }
  if (step == "version") {
    int version = 0;
    cudaRuntimeGetVersion(&version);
    return std::to_string(version);
  }
  if (step == "last_error") return softcu::last_error().substr(0, softcu::last_error().find('\n'));
  if (step == "cudaGetLastError") return std::to_string(cudaGetLastError());
  return "no such step";
}

}  // namespace

void take_step(const char* step, const char* argument) {
  std::puts(answer(step, argument).c_str());
}
