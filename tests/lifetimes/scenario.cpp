#include "lifetimes/scenario.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <map>
#include <softcu/softcu.hpp>
#include <thread>
#include <vector>

namespace {

auto& scenarios() {
  static std::map<std::string, void (*)(const std::string&)> known;
  return known;
}

}  // namespace

Scenario::Scenario(const char* name, void (*run)(const std::string&)) { scenarios()[name] = run; }

void require(bool holds, const char* text, int line) {
  if (holds) return;
  std::fflush(stdout);
  std::fprintf(stderr, "line %d: %s\n%s\n", line, text, softcu::last_error().c_str());
  std::_Exit(1);
}

CUstream start_cuda() {
  CUcontext context = nullptr;
  CUstream stream = nullptr;
  CHECK(cuInit(0));
  CHECK(cuDevicePrimaryCtxRetain(&context, 0));
  CHECK(cuCtxSetCurrent(context));
  CHECK(cuStreamCreate(&stream, 0));
  return stream;
}

void in_threads(int count, const std::function<void(int)>& work) {
  std::atomic<int> ready = 0;
  std::vector<std::thread> threads;
  for (int index = 0; index < count; ++index) {
    threads.emplace_back([&, index] {
      // Relaxed ordering, so that this barrier hides no race from ThreadSanitizer.
      ready.fetch_add(1, std::memory_order_relaxed);
      while (ready.load(std::memory_order_relaxed) < count) std::this_thread::yield();
      work(index);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

void in_child(const std::function<void()>& work) {
  std::fflush(stdout);
  const pid_t child = ::fork();
  if (child == 0) {
    ::alarm(30);
    work();
    std::exit(0);
  }
  int status = -1;
  ::waitpid(child, &status, 0);
  CHECK(status);
}

bool eventually(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 20'000 && !holds(); ++tries) ::usleep(1000);
  return holds();
}

int main(int argc, char** argv) {
  ::alarm(100);
  REQUIRE(argc > 1 && scenarios().count(argv[1]) != 0);
  scenarios()[argv[1]](argc > 2 ? argv[2] : "");
}
