// The few functions of libcufile that the guard calls, in plain types.
#pragma once

#include <array>
#include <cstdint>
#include <softcu/cufile.hpp>

namespace softcu::cufile {

/// CUfileError_t
struct Status {
  int own;
  int driver;
};

/// CUfileDrvProps_t, with room to grow.
struct RawProperties {
  std::uint32_t major_version;
  std::uint32_t minor_version;
  std::uint64_t poll_thresh_size;
  std::uint64_t max_direct_io_size;
  std::uint32_t status_flags;
  std::uint32_t control_flags;
  std::uint32_t feature_flags;
  std::uint32_t max_device_cache_size;
  std::uint32_t per_buffer_cache_size;
  std::uint32_t max_pinned_memory_size;
  std::array<std::uint64_t, 58> rest;
};

/// One of its functions, which an older release may lack.
template <class... Arguments>
struct Function {
  const char* name;
  Status (*address)(Arguments...);
};

/// It is all looked up at once, since no lock may be held across a lookup.
struct Functions {
  Library library;
  Function<> open;
  Function<> close;
  Function<int*> get_version;
  Function<RawProperties*> get_properties;
  Function<bool, std::size_t> set_poll_mode;
  Function<std::size_t> set_max_direct_io_size;
  Function<std::size_t> set_max_device_cache_size;
  Function<std::size_t> set_max_pinned_memory_size;

  template <class... Parameters, class... Arguments>
  std::optional<Error> call(const Function<Parameters...>& function, Arguments... arguments) const {
    if (function.address == nullptr) return missing(function.name);
    return failure(function.name, function.address(arguments...));
  }

 private:
  Error missing(const char* name) const;
  std::optional<Error> failure(const char* name, Status status) const;
};

Result<Functions> load_functions();

/// The same, but only if the driver can be opened here without a hang.
Result<Functions> load_for_opening();

}  // namespace softcu::cufile
