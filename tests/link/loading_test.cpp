// When the runtime is loaded, what is replayed to it, and what the copies of softcu share.
#include <cuda.h>

#include <atomic>
#include <thread>

#include "link/harness.hpp"
#include "link/module.hpp"

namespace {

std::string registration_of(const std::string& name) {
  return "open " + name + "; function " + name + " kernel -1 9; end " + name;
}

void* open_plugin(int major = own_major) {
  return ::dlopen(fake_folder("plugin" + std::to_string(major) + ".so").c_str(), RTLD_NOW);
}

int version_in(void* plugin) { return function_in<int()>(plugin, "plugin_runtime_version")(); }

int runtime_version() {
  int version = -1;
  cudaRuntimeGetVersion(&version);
  return version;
}

TEST(Registration, IsReplayedInOrderAtTheFirstCallAndThenPassesThrough) {
  on_runtime(own_release, [] {
    const Module first("first");
    { const Module dropped("dropped"); }
    const Module second("second");
    EXPECT_EQ(loaded_runtime(), nullptr);
    EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
    EXPECT_EQ(calls(), registration_of("first") + "; " + registration_of("second") +
                           "; cudaDeviceSynchronize");
    { const Module late("late"); }
    EXPECT_EQ(calls(), registration_of("late") + "; close late");
  });
}

TEST(Registration, AManagedVariableLoadsTheRuntime) {
  on_runtime(own_release, [] {
    EXPECT_TRUE(Module("m").touch_managed_variable());
    EXPECT_EQ(calls(), registration_of("m") + "; init m; close m");
  });
  on_runtime("none", [] { EXPECT_FALSE(Module("m").touch_managed_variable()); });
}

TEST(Copies, TheProgramReplaysAPluginsKernelsOfEitherMajor) {
  for (const int major : {12, 13}) {
    on_runtime(own_release, [&] {
      void* plugin = open_plugin(major);
      EXPECT_EQ(loaded_runtime(), nullptr);
      runtime_version();
      EXPECT_EQ(calls(), registration_of("plugin"));
      ::dlclose(plugin);
      EXPECT_EQ(calls(), "close plugin") << "the plug-in must really be unloaded";
      open_plugin(major);
      EXPECT_EQ(calls(), registration_of("plugin"));
    });
  }
}

TEST(Copies, WhatAPluginStartedOutlivesIt) {
  on_runtime(own_release, [] {
    const Module module("program");
    void* plugin = open_plugin();
    EXPECT_EQ(version_in(plugin), CUDART_VERSION);
    ::dlclose(plugin);
    EXPECT_EQ(calls(),
              registration_of("program") + "; " + registration_of("plugin") + "; close plugin");
    EXPECT_EQ(runtime_version(), CUDART_VERSION);
    isolated(
        [] { EXPECT_EQ(runtime_version(), CUDART_VERSION); });  // Its fork handlers are gone too.
  });
}

TEST(Copies, ConfigureSteersThemAllAndEachMajorGetsItsOwn) {
  isolated([] {
    ::setenv("SOFTCU_CUDA_PATH", "/no/driver", 1);
    void* twelve = open_plugin(12);
    void* thirteen = open_plugin(13);
    EXPECT_FALSE(
        softcu::configure({{fake_folder("13.0"), fake_folder("12.2"), fake_folder("12.9")}, 0}));
    EXPECT_EQ(version_in(twelve), 12020);
    EXPECT_EQ(version_in(thirteen), 13000);
    EXPECT_EQ(softcu::find("cudart", {13, "", false})->path, fake_folder("13.0/libcudart.so.13"));
  });
}

TEST(Copies, ShareTheLastError) {
  on_runtime("none", [] {
    EXPECT_EQ(softcu::last_error(), "");
    EXPECT_EQ(version_in(open_plugin()), 0);
    EXPECT_THAT(softcu::last_error(), HasSubstr("SOFTCU_CUDART_PATH"));
    EXPECT_EQ(cudaGetLastError(), cudaErrorInsufficientDriver);
  });
}

TEST(Absent, ErrorsAreKeptForEachThreadAndExplained) {
  isolated([] {
    ::setenv("SOFTCU_DISABLE", "1", 1);
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    int count = 7;
    errno = EDOM;
    EXPECT_EQ(cudaGetDeviceCount(&count), cudaErrorInsufficientDriver);
    EXPECT_EQ(errno, EDOM);
    EXPECT_EQ(count, 0);
    std::thread([] { EXPECT_EQ(cudaPeekAtLastError(), cudaSuccess); }).join();
    EXPECT_EQ(cudaPeekAtLastError(), cudaErrorInsufficientDriver);
    EXPECT_EQ(cudaGetLastError(), cudaErrorInsufficientDriver);
    EXPECT_STREQ(cudaGetErrorName(cudaErrorInvalidValue), "cudaErrorInvalidValue");
    EXPECT_THAT(cudaGetErrorString(cudaErrorInsufficientDriver), HasSubstr("SOFTCU_DISABLE"));
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);

    const char* text = nullptr;
    EXPECT_EQ(cuGetErrorName(cuInit(0), &text), CUDA_SUCCESS);
    EXPECT_STREQ(text, "CUDA_ERROR_NO_DEVICE");
    EXPECT_EQ(cuGetErrorString(static_cast<CUresult>(998), &text), CUDA_ERROR_INVALID_VALUE);
    EXPECT_EQ(text, nullptr);
  });
}

TEST(Absent, ConfigureGivesAnotherChance) {
  on_runtime("none", [] {
    EXPECT_EQ(runtime_version(), 0);
    ::unsetenv("SOFTCU_CUDART_PATH");
    EXPECT_EQ(runtime_version(), 0) << "a program on its CPU path must not search at every call";
    EXPECT_TRUE(softcu::configure({{"relative"}, 0}));
    EXPECT_TRUE(softcu::configure({{}, 7}));
    EXPECT_FALSE(softcu::configure({{fake_folder(own_release)}, 0}));
    EXPECT_EQ(runtime_version(), CUDART_VERSION);
    EXPECT_THAT(softcu::last_error(), HasSubstr("/no/driver"))
        << "the runtime's calls will fail for this";
  });
}

TEST(Absent, AMissingFunctionFailsAlone) {
  on_runtime(own_release, [] {
    EXPECT_EQ(cudaDeviceReset(), cudaErrorNotSupported);
    EXPECT_THAT(softcu::last_error(), HasSubstr("cudaDeviceReset is not in cudart"));
    EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
    EXPECT_EQ(cudaGetLastError(), cudaErrorNotSupported);
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    EXPECT_EQ(::dlerror(), nullptr);
  });
  isolated([] {
    ::setenv("SOFTCU_CUDA_PATH", fake_folder("driver").c_str(), 1);
    CUdeviceptr memory = 0;
    EXPECT_EQ(cuMemAlloc(&memory, 1), CUDA_ERROR_NOT_SUPPORTED);
    EXPECT_THAT(softcu::last_error(),
                AllOf(HasSubstr("cuMemAlloc_v2"), HasSubstr("update the driver")));
    EXPECT_EQ(cuInit(0), CUDA_SUCCESS);
  });
}

TEST(Loading, AFileThatWillNotOpenGivesWayToTheNext) {
  isolated([] {
    ::setenv("SOFTCU_CUDA_PATH", "/no/driver", 1);
    softcu::configure({{fake_folder("unloadable"), fake_folder("12.9")}, 12});
    EXPECT_EQ(softcu::find("cudart")->path, fake_folder("unloadable/libcudart.so.12"));
    EXPECT_EQ(runtime_version(), 12090);
    EXPECT_THAT(softcu::explain("cudart"),
                AllOf(HasSubstr("would not load"), HasSubstr("nowhere_to_be_found")));
  });
}

TEST(Exit, AFreeAfterTheRuntimeIsTornDownSucceeds) {
  on_runtime(own_release, [] {
    // Registered before the runtime is loaded, as a global's destructor is, so it runs after.
    std::atexit([] {
      const bool is_quiet = cudaFree(Token{1}) == cudaSuccess && cudaGetLastError() == cudaSuccess;
      if (!is_quiet || cudaDeviceSynchronize() != cudaErrorCudartUnloading) std::_Exit(3);
    });
    fail_next(cudaErrorInvalidValue);
    EXPECT_EQ(cudaFree(Token{1}), cudaErrorInvalidValue);
  });
}

TEST(Threads, ManyFirstCallsReplayOnceWhileAPluginLoads) {
  for (int round = 0; round < 5; ++round) {
    on_runtime(own_release, [] {
      ::setenv("PLUGIN_CALLS_AT_LOAD", "1", 1);
      const Module module("program");
      std::atomic<bool> go = false;
      std::vector<std::thread> threads;
      for (int index = 0; index < 64; ++index) {
        threads.emplace_back([&, index] {
          while (!go) std::this_thread::yield();
          EXPECT_EQ(index % 8 == 0 ? version_in(open_plugin()) : runtime_version(), CUDART_VERSION);
        });
      }
      go = true;
      for (std::thread& thread : threads) thread.join();
      EXPECT_EQ(calls(), registration_of("program") + "; " + registration_of("plugin"));
    });
  }
}

TEST(Fork, WaitsForALoadInAnotherThread) {
  on_runtime(own_release, [] {
    int signal[2];
    ASSERT_EQ(::pipe(signal), 0);
    ::setenv("FAKE_LOADING_SIGNAL", std::to_string(signal[1]).c_str(), 1);
    std::thread loader(runtime_version);
    char byte = 0;
    ASSERT_EQ(::read(signal[0], &byte, 1), 1);
    isolated([] {
      EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
      std::_Exit(testing::Test::HasFailure() ? 1 : 0);
    });
    loader.join();
  });
}

TEST(Fork, AskingAndLoadingLeaveCudaUsableInAChild) {
  isolated([] {
    ::setenv("SOFTCU_CUDA_PATH", fake_folder("driver").c_str(), 1);
    ::setenv("SOFTCU_CUDART_PATH", fake_folder("12.9").c_str(), 1);
    EXPECT_TRUE(softcu::available("driver"));
    EXPECT_EQ(::dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), nullptr);
    EXPECT_TRUE(softcu::load("cudart"));
    EXPECT_NE(::dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), nullptr);
    EXPECT_EQ(::dlsym(RTLD_DEFAULT, "cuDriverGetVersion"), nullptr)
        << "its symbols must stay private";
    isolated([] { EXPECT_EQ(cuInit(0), CUDA_SUCCESS); });
  });
}

}  // namespace
