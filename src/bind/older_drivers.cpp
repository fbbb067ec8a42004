#include "bind/older_drivers.hpp"

#include <exception>

#include "load/loader.hpp"

namespace softcu::bind::older_drivers {

void* LoadedDriver::find(const Symbol& symbol) noexcept {
  try {
    const Result<Binding> binding = open(driver::descriptor);
    return binding ? binding->direct(symbol) : nullptr;
  } catch (const std::exception&) {
    return nullptr;
  }
}

status LoadedDriver::refuse(const Symbol& symbol, std::string_view reason) noexcept {
  try {
    if (const Result<Binding> binding = open(driver::descriptor))
      loading::remember(binding->error_for(symbol, reason));
  } catch (const std::exception&) {
    loading::set_last_error(nullptr);
  }
  constexpr status not_supported{value_of("CUDA_ERROR_NOT_SUPPORTED")};
  return not_supported;
}

Adapters adapters_for(std::string_view name) {
#define ADAPTER(symbol, built_for, found, ...) \
  if (name == #symbol) return [](int) { return reinterpret_cast<void*>(&__VA_ARGS__); };
#include "cuda_driver.overlay"
#undef ADAPTER
  return nullptr;
}

}  // namespace softcu::bind::older_drivers
