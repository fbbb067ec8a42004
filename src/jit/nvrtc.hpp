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

  /// Returns "" on success, and otherwise NVRTC's name for the failure.
  std::string compile(const base::Strings& flags);

  std::string log() const;
  std::string ptx() const;
  std::string cubin() const;

 private:
  template <class GetSize, class Get>
  std::string bytes(GetSize get_size, Get get) const;

  bind::Binding nvrtc_;
  void* program_ = nullptr;
  /// The last call's status; nothing if NVRTC lacks the function.
  std::optional<bind::status> status_;
};

/// The architectures that this NVRTC can compile for, such as "75", "80" and "86", oldest first.
base::Strings supported_architectures(const bind::Binding& nvrtc);

/// A device's architecture, such as 90. CUDA must be initialised.
int architecture_of(const bind::Binding& cuda, int device);

/// The first GPU's architecture, such as "90"; "" without a GPU. This initialises CUDA.
std::string first_gpu_architecture();

}  // namespace softcu::jit
