// How adapters call the runtime that was found, with the prototypes and structs of its major.
#pragma once

#include "bind/layout.hpp"
#include "link/runtime/registration.hpp"

namespace softcu::link {
namespace cudart {

#pragma push_macro("SOFTCU_API")
#undef SOFTCU_API
#define SOFTCU_API cudart
#include "bind/declarations.inc"
#pragma pop_macro("SOFTCU_API")

}  // namespace cudart

using cudart::value_of;

/// A function of the loaded runtime. Make these static: the constructor is constexpr, so they need
/// no guard.
template <class Signature>
class Import {
 public:
  explicit constexpr Import(Function<Signature> function) : function_(function) {}

  template <class... Arguments>
  status operator()(Arguments... arguments) {
    Signature* address = address_.load(std::memory_order_relaxed);
    if (address == nullptr) {
      address = runtime_api().binding().find(function_);
      if (address == nullptr) return refuse();
      address_.store(address, std::memory_order_relaxed);
    }
    return bind::invoke(address, arguments...);
  }

  status refuse(std::string_view reason = {}) const {
    return link::refuse(runtime_api(), function_, reason);
  }

 private:
  Function<Signature> function_;
  std::atomic<Signature*> address_{};
};

/// Whether stream 0 is the legacy stream or the thread's own, as it is for the _ptsz symbols.
enum DefaultStream { legacy, per_thread };

/// The function or its _ptsz twin, in a template that has a `stream_kind`.
#define SOFTCU_FOR_STREAM(name, major) \
  (stream_kind == legacy ? cudart::name(major) : cudart::name##_ptsz(major))

}  // namespace softcu::link
