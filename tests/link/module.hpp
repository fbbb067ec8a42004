// Registers a kernel the way that nvcc's code does.
#pragma once

#include "os/attributes.hpp"

extern "C" {
void** __cudaRegisterFatBinary(void*);
void __cudaRegisterFunction(void**, const char*, char*, const char*, int, void*, void*, void*,
                            void*, void*);
void __cudaRegisterFatBinaryEnd(void**);
char __cudaInitModule(void**);
void __cudaUnregisterFatBinary(void**);
}

class SOFTCU_HIDDEN Module {
 public:
  explicit Module(const char* name) : handle_(__cudaRegisterFatBinary(const_cast<char*>(name))) {
    void* last = reinterpret_cast<void*>(9);  // NOLINT(performance-no-int-to-ptr)
    __cudaRegisterFunction(handle_, nullptr, nullptr, "kernel", -1, nullptr, nullptr, nullptr,
                           nullptr, last);
    __cudaRegisterFatBinaryEnd(handle_);
  }
  ~Module() { __cudaUnregisterFatBinary(handle_); }
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  bool touch_managed_variable() { return __cudaInitModule(handle_) != 0; }

 private:
  void** handle_;
};
