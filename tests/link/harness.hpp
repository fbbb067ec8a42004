// softcu's choices last as long as the process, so each test runs in a process of its own.
#pragma once

#include <cuda_runtime_api.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <softcu/softcu.hpp>

#include "link/system.hpp"

using testing::AllOf;
using testing::HasSubstr;

constexpr int own_major = CUDART_VERSION / 1000;
constexpr const char* own_release = own_major == 12 ? "12.9" : "13.0";
constexpr const char* other_release = own_major == 12 ? "13.0" : "12.9";

inline std::string fake_folder(const std::string& name) { return FAKES_FOLDER "/" + name; }

/// Runs a test with a fake as the only runtime, and with no driver that could rule it out.
inline void on_runtime(const std::string& release, const std::function<void()>& test) {
  SCOPED_TRACE("runtime " + release);
  isolated([&] {
    set_variable("SOFTCU_CUDART_PATH", fake_folder(release).c_str());
    set_variable("SOFTCU_CUDA_PATH", "/no/driver");
    test();
  });
}

inline int runtime_version() {
  int version = -1;
  cudaRuntimeGetVersion(&version);
  return version;
}

inline void* open_plugin(int major = own_major) {
  return open_module(fake_folder("plugin" + std::to_string(major)));
}

/// Null unless a runtime is loaded.
inline void* loaded_runtime() {
  for (const int major : {11, 12, 13}) {
    if (void* handle = loaded_library(runtime_file(major))) return handle;
  }
  return nullptr;
}

template <class Signature>
Signature* function_in(void* library, const char* name) {
  return reinterpret_cast<Signature*>(symbol_in(library, name));
}

inline int version_in(void* plugin) {
  return function_in<int()>(plugin, "plugin_runtime_version")();
}

/// The calls that the fake runtime has received since this was last asked.
inline std::string calls() {
  return function_in<const char*()>(loaded_runtime(), "fake_take_calls")();
}

inline void fail_next(cudaError_t error) {
  runtime_version();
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
