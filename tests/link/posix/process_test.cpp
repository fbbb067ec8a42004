// Forks, the order of teardown, and heaps. Windows has no fork, and keeps DLLs until the program's
// own exit handlers have run.
#include <cuda.h>
#include <dlfcn.h>
#include <unistd.h>

#include <thread>

#include "link/harness.hpp"

namespace {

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

TEST(Fork, APluginsHandlersGoWithIt) {
  on_runtime(own_release, [] {
    void* plugin = open_plugin();
    EXPECT_EQ(version_in(plugin), CUDART_VERSION);
    close_module(plugin);
    isolated([] { EXPECT_EQ(runtime_version(), CUDART_VERSION); });
  });
}

TEST(Copies, ShareNoMemoryFromAPluginsOwnHeap) {
  on_runtime(own_release, [] {
    void* plugin = open_module(fake_folder("plugin_with_own_heap"));
    // This copy replays the plug-in's records, and frees them.
    EXPECT_EQ(runtime_version(), CUDART_VERSION);
    EXPECT_EQ(version_in(plugin), CUDART_VERSION);
    close_module(plugin);
    EXPECT_TRUE(softcu::load("cudart"));
  });
}

}  // namespace
