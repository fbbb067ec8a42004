// Steers the search to the folder that it is given, and prints what it and its library get.
#include <cuda_runtime_api.h>

#include <cstdio>
#include <softcu/softcu.hpp>

extern "C" int library_runtime_version();

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  softcu::configure({{argv + 1, argv + argc}, 0});
  std::printf("%d ", library_runtime_version());
  int version = -1;
  cudaRuntimeGetVersion(&version);
  const auto runtime = softcu::load("cudart");
  std::printf("%d %s\n", version,
              runtime ? runtime->path.c_str() : runtime.error().message().c_str());
}
