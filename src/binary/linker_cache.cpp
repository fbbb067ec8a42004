#include "binary/linker_cache.hpp"

#include <cstdint>
#include <cstring>

#include "base/text.hpp"

namespace softcu::binary {
namespace {

constexpr std::string_view old_magic = "ld.so-1.7.0";
constexpr std::string_view magic = "glibc-ld.so.cache1.1";
constexpr std::size_t header_size = 48;
constexpr std::size_t entry_size = 24;
constexpr std::size_t path_in_entry = 8;
constexpr std::size_t longest_path = 4096;

std::uint64_t word_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  if (offset + sizeof word <= bytes.size()) std::memcpy(&word, &bytes[offset], sizeof word);
  return word;
}

/// Before glibc 2.32, a table in an older format comes first.
std::string_view without_old_table(std::string_view cache) {
  if (!base::starts_with(cache, old_magic)) return cache;
  const std::uint64_t end = (16 + 12 * word_at(cache, 12) + 7) / 8 * 8;
  return end <= cache.size() ? cache.substr(end) : std::string_view();
}

}  // namespace

std::vector<std::string_view> linker_cache_paths(std::string_view cache) {
  cache = without_old_table(cache);
  std::vector<std::string_view> paths;
  if (!base::starts_with(cache, magic)) return paths;
  const std::uint64_t table_end = header_size + entry_size * word_at(cache, magic.size());
  if (table_end > cache.size()) return paths;
  for (std::size_t entry = header_size; entry < table_end; entry += entry_size) {
    const std::uint64_t start = word_at(cache, entry + path_in_entry);
    if (start >= cache.size() || cache[start] != '/') continue;
    const std::string_view rest = cache.substr(start, longest_path);
    const std::size_t end = rest.find('\0');
    if (end != std::string_view::npos) paths.push_back(rest.substr(0, end));
  }
  return paths;
}

}  // namespace softcu::binary
