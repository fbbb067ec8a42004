#include "binary/archive.hpp"

#include "binary/reader.hpp"

namespace softcu::binary {

base::Strings archive_symbols(const std::string& path) {
  // The index is the first member, and is called "/". It holds a big-endian count, that many
  // offsets, and then the names.
  constexpr std::size_t size_field = 56;
  constexpr std::size_t index_start = 68;
  const os::File file(path);
  const std::string head = file.read(0, index_start);
  if (head.size() < index_start || !base::starts_with(head, "!<arch>\n/ ")) return {};
  const std::uint64_t size =
      base::parse_decimal(base::trim(head.substr(size_field, 10))).value_or(0);
  if (size < 4 || size > Reader::budget || size > file.size()) return {};
  const std::string index = file.read(index_start, size);
  if (index.size() < size) return {};
  std::uint64_t count = 0;
  for (const char byte : index.substr(0, 4)) count = count << 8U | static_cast<unsigned char>(byte);
  if (4 + 4 * count > size) return {};
  base::Strings names;
  for (const std::string_view name :
       base::split(std::string_view(index).substr(4 + 4 * count), '\0'))
    names.emplace_back(name);
  return names;
}

}  // namespace softcu::binary
