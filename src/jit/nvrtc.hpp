// The few NVRTC and driver calls that the JIT helper makes.
#pragma once

#include "base/text.hpp"
#include "bind/binding.hpp"

namespace softcu::jit {

extern const bind::Descriptor nvrtc_descriptor;

class Program {
 public:
  Program(const bind::Binding& nvrtc, const std::string& source, const std::string& name);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// Gives NVRTC's name for the failure, or "".
  std::string compile(const base::Strings& flags);

  std::string log() const;
  std::string ptx() const;
  std::string cubin() const;

 private:
  template <class GetSize, class Get>
  std::string bytes(GetSize get_size, Get get) const;

  bind::Binding nvrtc_;
  void* program_ = nullptr;
  std::optional<bind::status> status_;  ///< Nothing if the library lacks the function
};

/// Such as "75 80 86", oldest first.
base::Strings supported_architectures(const bind::Binding& nvrtc);

/// Such as 90. CUDA must be initialised.
int architecture_of(const bind::Binding& cuda, int device);

/// Such as "90"; "" without a GPU. This initialises CUDA.
std::string first_gpu_architecture();

}  // namespace softcu::jit
