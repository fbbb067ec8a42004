// First calls at awkward times. These run on the fake runtime, whose folder is in the environment.
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <unistd.h>

#include <softcu/softcu.hpp>
#include <thread>

#include "lifetimes/scenario.hpp"
#include "link/module.hpp"

namespace {

void call_runtime() {
  int version = 0;
  CHECK(cudaRuntimeGetVersion(&version));
  REQUIRE(version == CUDART_VERSION);
}

void* open_plugin(const std::string& path) {
  void* plugin = ::dlopen(path.c_str(), RTLD_NOW);
  REQUIRE(plugin);
  return plugin;
}

int call_in(void* plugin, const char* name, void* argument = nullptr) {
  return reinterpret_cast<int (*)(void*)>(::dlsym(plugin, name))(argument);
}

void show_runtimes_log() {
  const auto take = softcu::load("cudart")->symbol("fake_take_calls");
  std::puts(reinterpret_cast<const char* (*)()>(take)());
}

/// Runs `meanwhile` when another thread's first call is inside the runtime's constructor.
void during_first_call(const std::function<void()>& meanwhile) {
  int signal[2];
  CHECK(::pipe(signal));
  ::setenv("FAKE_LOADING_SIGNAL", std::to_string(signal[1]).c_str(), 1);
  std::thread loader(call_runtime);
  char byte = 0;
  REQUIRE(::read(signal[0], &byte, 1) == 1);
  meanwhile();
  loader.join();
}

const struct Global {
  const bool is_used = std::getenv("GLOBAL_CALLS") != nullptr;

  Global() {
    if (is_used) use("constructed");
  }
  ~Global() {
    if (is_used) use("destroyed");
  }

  static void use(const char* when) {
    const Module module("global");
    CHECK(cudaFree(nullptr));
    REQUIRE(softcu::find("cudart") && !softcu::find("nothing"));
    std::printf("%s ", when);
  }
} global;

SCENARIO(only_main) { std::printf("main "); }

SCENARIO(first_calls_together) {
  const Module module("program");
  in_threads(64, [](int index) {
    int version = 0;
    if (index % 4 == 1) CHECK(cuDriverGetVersion(&version));
    if (index % 4 == 2) REQUIRE(softcu::load("cudart") && !softcu::load("nothing"));
    if (index % 4 == 3) REQUIRE(!softcu::configure({}));
    call_runtime();
  });
  show_runtimes_log();
}

SCENARIO(plugin_constructor_races_a_first_call) {
  ::setenv("PLUGIN_CALLS_AT_LOAD", "1", 1);
  in_threads(2, [&](int index) { index == 0 ? call_runtime() : void(open_plugin(argument)); });
  show_runtimes_log();
}

SCENARIO(plugin_constructor_waits_for_a_load) {
  ::setenv("PLUGIN_CALLS_AT_LOAD", "1", 1);
  during_first_call([&] { open_plugin(argument); });
  show_runtimes_log();
}

SCENARIO(fork_during_a_first_call) {
  const Module module("program");
  during_first_call([] {
    in_child([] {
      call_runtime();
      show_runtimes_log();
      std::fflush(stdout);
      std::_Exit(0);  // The other thread's memory would count as leaked.
    });
  });
}

SCENARIO(plugin_is_unloaded) {
  for (int round = 0; round < 2; ++round) {
    void* plugin = open_plugin(argument);
    REQUIRE(call_in(plugin, "plugin_runtime_version") == CUDART_VERSION);
    ::dlclose(plugin);
    REQUIRE(::dlopen(argument.c_str(), RTLD_NOW | RTLD_NOLOAD) == nullptr);
  }
  call_runtime();
  in_child(call_runtime);
  show_runtimes_log();
}

SCENARIO(plugin_with_work_pending_is_closed) {
  CUstream stream = start_cuda();
  void* plugin = open_plugin(argument);
  CHECK(call_in(plugin, "plugin_start_work", stream));
  ::dlclose(plugin);
  CHECK(cuStreamSynchronize(stream));
  std::printf("exit ");
}

}  // namespace
