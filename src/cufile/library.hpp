// The few functions of libcufile that <softcu/cufile.hpp> needs.
#pragma once

#include <softcu/cufile.hpp>

#include "bind/binding.hpp"
#include "bind/layout.hpp"

namespace softcu::bind::cufile {
#define SOFTCU_API cuFile
#include "bind/declarations.inc"
#undef SOFTCU_API
}  // namespace softcu::bind::cufile

namespace softcu::cufile {

namespace api = bind::cufile;

/// A CUfileDrvProps_t, with room to grow.
struct alignas(8) RawProperties {
  std::array<char, 512> bytes;
};

/// One of libcufile's functions. The address is null if an older release lacks it.
template <class Signature>
struct Import {
  Import(const bind::Binding& binding, bind::Function<Signature> function)
      : symbol(function), address(binding.find(function)) {}

  bind::Symbol symbol;
  Signature* address;
};

/// All the functions are looked up in advance, because they are called with the state locked, and a
/// lookup must not be made under a lock.
struct Functions {
  Library library;
  bind::Binding binding;

// NOLINTBEGIN(bugprone-macro-parentheses): `member` is the name that it declares.
#define SOFTCU_IMPORT(member, function) \
  decltype(Import(binding, api::function())) member = {binding, api::function()}
  // NOLINTEND(bugprone-macro-parentheses)
  SOFTCU_IMPORT(open, cuFileDriverOpen);
  SOFTCU_IMPORT(close, cuFileDriverClose_v2);
  SOFTCU_IMPORT(close_for_all_users, cuFileDriverClose);
  SOFTCU_IMPORT(get_version, cuFileGetVersion);
  SOFTCU_IMPORT(get_properties, cuFileDriverGetProperties);
  SOFTCU_IMPORT(set_poll_mode, cuFileDriverSetPollMode);
  SOFTCU_IMPORT(set_max_direct_io_size, cuFileDriverSetMaxDirectIOSize);
  SOFTCU_IMPORT(set_max_device_cache_size, cuFileDriverSetMaxCacheSize);
  SOFTCU_IMPORT(set_max_pinned_memory_size, cuFileDriverSetMaxPinnedMemSize);
#undef SOFTCU_IMPORT

  template <class Signature, class... Arguments>
  std::optional<Error> call(const Import<Signature>& function, Arguments... arguments) const {
    if (function.address == nullptr) return binding.error_for(function.symbol);
    return failure(function.symbol, bind::invoke(function.address, arguments...).own);
  }

  std::optional<Error> failure(const bind::Symbol& symbol, bind::status status) const;
};

Result<Functions> load_functions();

/// Like load_functions, but also initialises CUDA. It fails if there is no GPU, or if opening
/// cuFile's driver is known to hang on this machine.
Result<Functions> load_for_opening();

}  // namespace softcu::cufile
