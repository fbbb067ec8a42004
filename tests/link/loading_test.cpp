// When the runtime is loaded, what is replayed to it, and what the copies of softcu share.
#include <cuda.h>

#include <atomic>
#include <thread>

#include "link/harness.hpp"
#include "link/module.hpp"
#include "support/rounds.hpp"

namespace {

std::string registration_of(const std::string& name) {
  return "open " + name + "; function " + name + " kernel -1 9; end " + name;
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
      close_module(plugin);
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
    close_module(plugin);
    EXPECT_EQ(calls(),
              registration_of("program") + "; " + registration_of("plugin") + "; close plugin");
    EXPECT_EQ(runtime_version(), CUDART_VERSION);
  });
}

TEST(Copies, ConfigureSteersThemAllAndEachMajorGetsItsOwn) {
  isolated([] {
    set_variable("SOFTCU_CUDA_PATH", "/no/driver");
    void* twelve = open_plugin(12);
    void* thirteen = open_plugin(13);
    EXPECT_FALSE(
        softcu::configure({{fake_folder("13.0"), fake_folder("12.2"), fake_folder("12.9")}, 0}));
    EXPECT_EQ(version_in(twelve), 12020);
    EXPECT_EQ(version_in(thirteen), 13000);
    EXPECT_EQ(softcu::find("cudart", {13, "", false})->path,
              fake_folder("13.0/" + runtime_file(13)));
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
    set_variable("SOFTCU_DISABLE", "1");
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
    set_variable("SOFTCU_CUDART_PATH", nullptr);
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
    take_linker_error();
    EXPECT_EQ(cudaDeviceReset(), cudaErrorNotSupported);
    EXPECT_FALSE(take_linker_error());
    EXPECT_THAT(softcu::last_error(), HasSubstr("cudaDeviceReset is not in cudart"));
    EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
    EXPECT_EQ(cudaGetLastError(), cudaErrorNotSupported);
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  });
  isolated([] {
    set_variable("SOFTCU_CUDA_PATH", fake_folder("driver").c_str());
    CUdeviceptr memory = 0;
    EXPECT_EQ(cuMemAlloc(&memory, 1), CUDA_ERROR_NOT_SUPPORTED);
    EXPECT_THAT(softcu::last_error(),
                AllOf(HasSubstr("cuMemAlloc_v2"), HasSubstr("update the driver")));
    EXPECT_EQ(cuInit(0), CUDA_SUCCESS);
  });
}

TEST(Loading, AFileThatWillNotOpenGivesWayToTheNext) {
  isolated([] {
    set_variable("SOFTCU_CUDA_PATH", "/no/driver");
    softcu::configure({{fake_folder("unloadable"), fake_folder("12.9")}, 12});
    EXPECT_EQ(softcu::find("cudart")->path, fake_folder("unloadable/" + runtime_file(12)));
    EXPECT_EQ(runtime_version(), 12090);
    EXPECT_THAT(softcu::explain("cudart"),
                AllOf(HasSubstr("would not load"), HasSubstr("nowhere_to_be_found")));
  });
}

TEST(Threads, ManyFirstCallsReplayOnceWhileAPluginLoads) {
  for (int round = 0; round < softcu::testing::rounds(5); ++round) {
    on_runtime(own_release, [] {
      set_variable("PLUGIN_CALLS_AT_LOAD", "1");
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

}  // namespace
