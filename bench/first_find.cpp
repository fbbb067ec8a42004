// Prints the microseconds that the first find of a process takes, and the path.
#include <chrono>
#include <cstdio>
#include <softcu/softcu.hpp>

int main(int /*argc*/, char** argv) {  // NOLINT(bugprone-exception-escape)
  const auto start = std::chrono::steady_clock::now();
  const auto found = softcu::find(argv[1]);
  const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
  std::printf("%.0f %s\n", taken.count(),
              found ? found->path.c_str() : found.error().message().c_str());
  return found ? 0 : 1;
}
