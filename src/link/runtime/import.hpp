// How adapters call the runtime that was found, with the prototypes and structs of its major.
#pragma once

#include "bind/layout.hpp"
#include "bind/lazy_function.hpp"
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

struct LoadedRuntime {
  static void* find(const Symbol& symbol) { return runtime_api().binding().direct(symbol); }
  static status refuse(const Symbol& symbol, std::string_view reason) {
    return link::refuse(runtime_api(), symbol, reason);
  }
};

template <class Signature>
struct Import : LazyFunction<LoadedRuntime, Signature> {
  explicit constexpr Import(Function<Signature> function)
      : LazyFunction<LoadedRuntime, Signature>(function) {}
};

/// Picks the function or its _ptsz variant. Use it in a template with a `stream_kind` parameter.
#define SOFTCU_FOR_STREAM(name, major) \
  (stream_kind == legacy ? cudart::name(major) : cudart::name##_ptsz(major))

}  // namespace softcu::link
