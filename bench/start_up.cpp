// Runs programs in turn, many times, and prints each one's median microseconds and peak KiB.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

struct Samples {
  std::vector<double> microseconds;
  std::vector<double> kibibytes;
};

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

void run_once(const char* program, Samples& samples) {
  const auto start = std::chrono::steady_clock::now();
  // Not vfork: the child's peak memory would start from this process's.
  const pid_t child = ::fork();
  if (child == 0) std::_Exit(::execl(program, program, nullptr));
  int status = -1;
  rusage usage{};
  ::wait4(child, &status, 0, &usage);
  if (status != 0) std::exit(std::fprintf(stderr, "%s failed\n", program));
  samples.microseconds.push_back(
      std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
  samples.kibibytes.push_back(static_cast<double>(usage.ru_maxrss));
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<char*> programs(argv + 2, argv + argc);
  std::vector<Samples> samples(programs.size());
  for (int round = std::atoi(argv[1]); round > 0; --round) {
    for (std::size_t index = 0; index < programs.size(); ++index)
      run_once(programs[index], samples[index]);
  }
  for (const Samples& each : samples)
    std::printf("%.0f %.0f\n", median(each.microseconds), median(each.kibibytes));
}
