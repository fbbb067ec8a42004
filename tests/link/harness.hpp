// softcu's choices last as long as the process, so each test runs in a process of its own.
#pragma once

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <functional>
#include <softcu/softcu.hpp>

using testing::AllOf;
using testing::HasSubstr;

constexpr int own_major = CUDART_VERSION / 1000;
constexpr const char* own_release = own_major == 12 ? "12.9" : "13.0";
constexpr const char* other_release = own_major == 12 ? "13.0" : "12.9";

inline std::string fake_folder(const std::string& name) { return FAKES_FOLDER "/" + name; }

inline void isolated(const std::function<void()>& test) {
  std::fflush(nullptr);
  const pid_t child = ::fork();
  if (child == 0) {
    ::alarm(60);
    ::unsetenv("SOFTCU_DISABLE");
    test();
    std::exit(testing::Test::HasFailure() ? 1 : 0);
  }
  int status = -1;
  ::waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

/// With a fake as the only runtime, and no driver to rule it out.
inline void on_runtime(const std::string& release, const std::function<void()>& test) {
  SCOPED_TRACE("runtime " + release);
  isolated([&] {
    ::setenv("SOFTCU_CUDART_PATH", fake_folder(release).c_str(), 1);
    ::setenv("SOFTCU_CUDA_PATH", "/no/driver", 1);
    test();
  });
}

/// Null unless a runtime is loaded.
inline void* loaded_runtime() {
  for (const char* soname : {"libcudart.so.11.0", "libcudart.so.12", "libcudart.so.13"}) {
    if (void* handle = ::dlopen(soname, RTLD_NOW | RTLD_NOLOAD)) return handle;
  }
  return nullptr;
}

template <class Signature>
Signature* function_in(void* library, const char* name) {
  return reinterpret_cast<Signature*>(::dlsym(library, name));
}

/// What the fake runtime was asked since the last time.
inline std::string calls() {
  return function_in<const char*()>(loaded_runtime(), "fake_take_calls")();
}

inline void fail_next(cudaError_t error) {
  int version = 0;
  cudaRuntimeGetVersion(&version);
  function_in<void(cudaError_t)>(loaded_runtime(), "fake_fail_next")(error);
}

/// A small number as a pointer or a handle, which the fake prints as that number.
struct Token {
  std::uintptr_t number;

  template <class Pointee>
  operator Pointee*() const {                   // NOLINT(google-explicit-constructor)
    return reinterpret_cast<Pointee*>(number);  // NOLINT(performance-no-int-to-ptr)
  }
};
