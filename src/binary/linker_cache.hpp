// Reads glibc's ld.so.cache.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace softcu::binary {

constexpr std::size_t largest_linker_cache = std::size_t{16} << 20U;

/// The paths of the libraries in a cache, in the dynamic loader's order of preference. They point
/// into `cache`. Invalid entries are left out.
std::vector<std::string_view> linker_cache_paths(std::string_view cache);

}  // namespace softcu::binary
