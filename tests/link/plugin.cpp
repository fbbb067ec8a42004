// A shared object with a kernel and a copy of softcu of its own.
#include <cuda_runtime_api.h>

#include <cstdlib>

#include "link/module.hpp"

namespace {

int runtime_version() {
  int version = 0;
  cudaRuntimeGetVersion(&version);
  return version;
}

const Module module("plugin");
[[maybe_unused]] const int version_at_load =
    std::getenv("PLUGIN_CALLS_AT_LOAD") != nullptr ? runtime_version() : 0;

}  // namespace

extern "C" int plugin_runtime_version() { return runtime_version(); }
