// From CUDA 12.3, the graph functions of the driver and the runtime take an extra array of edge
// data. These helpers implement such calls with the older functions, which know only ordinary
// edges.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "bind/abi.hpp"

namespace softcu::bind {

/// The size of one edge's data. An edge whose data is all zeros is an ordinary edge.
constexpr std::size_t edge_size = 8;

/// Calls the older function if all of the caller's edges are ordinary, and refuses otherwise.
template <class Call, class... Arguments>
status with_ordinary_edges(ptr edges, u64 count, Call& call, Arguments... arguments) {
  const auto* bytes = static_cast<const char*>(edges);
  if (edges != nullptr &&
      std::any_of(bytes, bytes + count * edge_size, [](char byte) { return byte != 0; })) {
    return call.refuse("takes no edge data in");
  }
  return call(arguments...);
}

/// Calls the older query, and fills the caller's `edges` with ordinary ones. On entry, `*count` is
/// the capacity of that array.
template <class Call, class... Arguments>
status reporting_ordinary_edges(ptr edges, ptr count, Call& call, Arguments... arguments) {
  const u64 room = edges != nullptr && count != nullptr ? *static_cast<u64*>(count) : 0;
  const status result = call(arguments..., count);
  if (result == status::success && room != 0) {
    std::memset(edges, 0, std::min(room, *static_cast<u64*>(count)) * edge_size);
  }
  return result;
}

/// For a query that returns a pointer to edge data which the library owns. Calls the older query,
/// and points `*edges` at a static array of ordinary edges.
template <class Call, class... Arguments>
status showing_ordinary_edges(ptr edges, ptr count, Call& call, Arguments... arguments) {
  if (edges == nullptr) return call(arguments..., count);
  // The array is never written, so its pages take no physical memory.
  constexpr u64 most_edges = 8192;
  static std::array<u64, most_edges * edge_size / sizeof(u64)> ordinary_edges;
  u64 found = 0;
  const status result = call(arguments..., &found);
  if (result != status::success) return result;
  if (found > most_edges) return call.refuse("gives no edge data in");
  *static_cast<ptr*>(edges) = found != 0 ? ordinary_edges.data() : nullptr;
  if (count != nullptr) *static_cast<u64*>(count) = found;
  return result;
}

}  // namespace softcu::bind
