#include "binary/constants.hpp"

#include <set>

#include "os/files.hpp"

namespace softcu::binary {
namespace {

/// Small enough to stay in the processor's cache while each marker is looked for.
constexpr std::size_t chunk_size = std::size_t{256} << 10U;

/// Each chunk is read with this much on either side, so that no name is cut in two.
constexpr std::size_t margin = 2 * (longest_name + 2);

bool is_name_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         base::is_digit(letter) || letter == '_' || letter == '.' || letter == '-' || letter == '+';
}

std::string widened(std::string_view text) {
  std::string wide;
  for (const char letter : text) wide += {letter, '\0'};
  return wide;
}

/// The name that includes the letter at `at`; "" if there is none. Each letter takes `width` bytes.
std::string name_around(std::string_view bytes, std::size_t at, std::size_t width) {
  const auto is_letter = [&](std::size_t index) {
    return index + width <= bytes.size() && is_name_letter(bytes[index]) &&
           (width == 1 || bytes[index + 1] == '\0');
  };
  std::size_t start = at;
  while (start >= width && at - start <= longest_name * width && is_letter(start - width)) {
    start -= width;
  }
  std::string name;
  std::size_t end = start;
  for (; name.size() <= longest_name && is_letter(end); end += width) name += bytes[end];
  const bool ends_string = end < bytes.size() && bytes[end] == '\0';
  return ends_string && name.size() <= longest_name ? name : "";
}

struct Chunk {
  std::string bytes;
  std::size_t first;  ///< Where the chunk proper starts in `bytes`, after the leading margin
};

void add_names(const Chunk& chunk, std::string_view marker, std::size_t width,
               std::set<std::string>& names) {
  const std::string_view bytes = chunk.bytes;
  for (std::size_t at = bytes.find(marker, chunk.first);
       at < chunk.first + chunk_size && names.size() < most_names;
       at = bytes.find(marker, at + 1)) {
    if (std::string name = name_around(bytes, at, width); !name.empty()) {
      names.insert(std::move(name));
    }
  }
}

}  // namespace

base::Strings names_in_constants(const std::string& path, const std::vector<Extent>& constants,
                                 const base::Strings& markers, bool also_utf16) {
  const os::File file(path);
  std::set<std::string> names;
  std::uint64_t left = std::min(most_searched_bytes, file.size());
  for (const Extent& extent : constants) {
    const std::uint64_t size = extent.offset < file.size() ? std::min(extent.size, left) : 0;
    left -= size;
    for (std::uint64_t done = 0; done < size; done += chunk_size) {
      const std::size_t before = done == 0 ? 0 : margin;
      const std::size_t after = std::min<std::uint64_t>(size - done, chunk_size + margin);
      const Chunk chunk{file.read(extent.offset + done - before, before + after), before};
      for (const std::string& marker : markers) {
        add_names(chunk, marker, 1, names);
        if (also_utf16) add_names(chunk, widened(marker), 2, names);
      }
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace softcu::binary
