#pragma once

#include "link/runtime/registration.hpp"

namespace softcu::link {

/// A function of the loaded runtime, by the name that it has there. Make these static: the
/// constructor is constexpr, so they need no guard.
class Import {
 public:
  explicit constexpr Import(const char* name) : name_(name) {}

  template <class... Arguments>
  status operator()(Arguments... arguments) {
    void* address = address_.load(std::memory_order_relaxed);
    if (address == nullptr) {
      address = exact_symbol(runtime_api().handle, name_);
      if (address == nullptr) return refuse(runtime_api(), name_, "is not in %");
      address_.store(address, std::memory_order_relaxed);
    }
    return reinterpret_cast<status (*)(Arguments...)>(address)(arguments...);
  }

  const char* name() const { return name_; }

 private:
  const char* name_;
  std::atomic<void*> address_{};
};

/// Whether stream 0 is the legacy stream or the thread's own, as it is for the _ptsz symbols.
enum DefaultStream { legacy, per_thread };

template <DefaultStream stream_kind>
constexpr const char* named(const char* legacy_name, const char* per_thread_name) {
  return stream_kind == legacy ? legacy_name : per_thread_name;
}

}  // namespace softcu::link
