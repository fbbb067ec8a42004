// Graph functions take edge data from CUDA 12.3 on, in the driver and in the runtime alike. These
// serve such calls with the older functions, where all edges are ordinary ones.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "bind/abi.hpp"

namespace softcu::bind {

/// Of one edge's data. All zeros mean an ordinary edge.
constexpr std::size_t edge_size = 8;

/// Makes a call that has no edge data, if the caller's asks for nothing special.
template <class Call, class... Arguments>
status with_ordinary_edges(ptr edges, u64 count, Call& call, Arguments... arguments) {
  const auto* bytes = static_cast<const char*>(edges);
  if (edges != nullptr &&
      std::any_of(bytes, bytes + count * edge_size, [](char byte) { return byte != 0; })) {
    return call.refuse("takes no edge data in");
  }
  return call(arguments...);
}

/// Makes a query that has no edge data, and reports ordinary edges. `count` comes in as the room.
template <class Call, class... Arguments>
status reporting_ordinary_edges(ptr edges, ptr count, Call& call, Arguments... arguments) {
  const u64 room = edges != nullptr && count != nullptr ? *static_cast<u64*>(count) : 0;
  const status result = call(arguments..., count);
  if (result == status::success && room != 0) {
    std::memset(edges, 0, std::min(room, *static_cast<u64*>(count)) * edge_size);
  }
  return result;
}

/// The same for a query that hands out a view of the edges, which the caller does not own.
template <class Call, class... Arguments>
status showing_ordinary_edges(ptr edges, ptr count, Call& call, Arguments... arguments) {
  if (edges == nullptr) return call(arguments..., count);
  // Never written, these zeros take no memory.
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
