// The few NVRTC and driver calls that the JIT helper makes. They are the same in CUDA 11 to 13.
#pragma once

#include <softcu/softcu.hpp>

#include "base/text.hpp"

namespace softcu::jit {

class Program {
 public:
  Program(Library nvrtc, const std::string& source, const std::string& name);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// Gives NVRTC's name for the failure, or "".
  std::string compile(const base::Strings& flags);

  std::string log() const { return text("nvrtcGetProgramLog"); }
  std::string ptx() const { return text("nvrtcGetPTX"); }
  std::string cubin() const { return bytes("nvrtcGetCUBIN"); }

 private:
  std::string bytes(const char* getter) const;
  std::string text(const char* getter) const;

  Library nvrtc_;
  void* program_ = nullptr;
  int status_;
};

/// Such as "75 80 86", oldest first.
base::Strings supported_architectures(const Library& nvrtc);

/// Such as 90. CUDA must be initialised.
int architecture_of(const Library& driver, int device);

/// Such as "90"; "" without a GPU. This initialises CUDA.
std::string first_gpu_architecture();

}  // namespace softcu::jit
