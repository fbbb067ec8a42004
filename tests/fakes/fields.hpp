// Visits the fields of the runtime's structs. The names come from the table, but every offset and
// size comes from the real header that this is compiled with.
#pragma once

#include <cuda_runtime_api.h>

#include <cstring>
#include <string>
#include <string_view>

namespace fakes {

template <class Struct>
inline constexpr std::string_view name_of;

#define NAMED(type) \
  template <>       \
  inline constexpr std::string_view name_of<type> = #type;
NAMED(cudaDeviceProp)
NAMED(cudaPointerAttributes)
NAMED(cudaResourceDesc)
NAMED(cudaResourceViewDesc)
NAMED(cudaExternalMemoryHandleDesc)
NAMED(cudaExternalMemoryBufferDesc)
NAMED(cudaExternalMemoryMipmappedArrayDesc)
NAMED(cudaExternalSemaphoreHandleDesc)
NAMED(cudaExternalSemaphoreSignalParams)
NAMED(cudaExternalSemaphoreWaitParams)
#if CUDART_VERSION < 13000
NAMED(cudaExternalSemaphoreSignalParams_v1)
NAMED(cudaExternalSemaphoreWaitParams_v1)
#endif
#undef NAMED

template <class Struct, class Visitor>
void for_each_field(Struct& value, Visitor visit) {
  [[maybe_unused]] constexpr int LATEST = 999'999;  // NOLINT(readability-identifier-naming)
#define FIELD(type, path, first, last, ...)                                                   \
  if constexpr (name_of<std::remove_const_t<Struct>> == #type && (first) <= CUDART_VERSION && \
                CUDART_VERSION <= (last)) {                                                   \
    visit(std::string_view(#path), (unsigned char*)&value.path, sizeof value.path);           \
  }
#include "cudart.table"
#undef FIELD
}

/// Fills each field with distinct bytes, and the padding with rubbish.
template <class Struct>
void fill(Struct& value) {
  std::memset(static_cast<void*>(&value), 0xee, sizeof value);
  for_each_field(value, [](std::string_view path, unsigned char* bytes, std::size_t size) {
    if (path == "res.reserved.reserved") return;
    std::size_t seed = std::hash<std::string_view>()(path);
    for (std::size_t index = 0; index < size; ++index, seed = seed * 31 + 7)
      bytes[index] = 1 + seed % 251;
  });
}

/// A line "path=bytes" for each field.
template <class Struct>
std::string describe(const Struct& value) {
  std::string text;
  for_each_field(value, [&](std::string_view path, const unsigned char* bytes, std::size_t size) {
    text.append(path).append("=");
    for (std::size_t index = 0; index < size; ++index) text += std::to_string(bytes[index]) + ".";
    text += "\n";
  });
  return text;
}

}  // namespace fakes
