#include "binary/kernels.hpp"

#include <algorithm>
#include <array>

#include "os/files.hpp"

namespace softcu::binary {
namespace {

struct FatHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_size;
  std::uint64_t size;
};

struct ImageHeader {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_size;
  std::uint64_t size;
  std::array<std::uint32_t, 2> unused;
  std::uint16_t format_minor;
  std::uint16_t format_major;
  std::uint32_t architecture;
  std::array<std::uint32_t, 2> name;
  std::uint64_t flags;
  std::uint64_t reserved;
  std::uint64_t uncompressed_size;  ///< 0 if it is not compressed
};

constexpr std::uint32_t fat_magic = 0xba55ed50;
constexpr std::uint16_t kind_ptx = 1;
constexpr std::uint16_t kind_machine_code = 2;
constexpr std::uint64_t flag_exact = 1U << 20U;
constexpr std::uint64_t flag_family = 1U << 21U;
constexpr std::uint32_t highest_architecture = 9999;
constexpr std::uint64_t alignment = 8;

/// Reads just the headers, straight from the file. They lie far apart, so Reader's caching of whole
/// blocks would only waste time.
class Walk {
 public:
  explicit Walk(const std::string& path) : file_(path) {}

  void add_section(const Extent& section, std::vector<FatBinary>& found) {
    if (section.offset > file_.size()) return;
    const std::uint64_t end =
        section.offset + std::min(section.size, file_.size() - section.offset);
    FatHeader header{};
    for (std::uint64_t at = section.offset; read(at, end, header);) {
      if (header.magic == 0) {
        at += alignment;  // The linker pads between object files.
        continue;
      }
      if (header.magic != fat_magic || !fits(header, at, end)) return;
      at += header.header_size;
      if (FatBinary images = read_images(at, at + header.size); !images.empty())
        found.push_back(std::move(images));
      at += header.size;
    }
  }

 private:
  template <class Header>
  bool read(std::uint64_t at, std::uint64_t end, Header& header) {
    if (at > end || end - at < sizeof header || ++reads_ > most_kernel_images) return false;
    return file_.read(at, sizeof header).copy(reinterpret_cast<char*>(&header), sizeof header) ==
           sizeof header;
  }

  template <class Header>
  static bool fits(const Header& header, std::uint64_t at, std::uint64_t end) {
    return header.header_size >= sizeof header && header.header_size <= end - at &&
           header.size <= end - at - header.header_size;
  }

  FatBinary read_images(std::uint64_t at, std::uint64_t end) {
    using Scope = KernelImage::Scope;
    FatBinary images;
    for (ImageHeader header{}; read(at, end, header) && fits(header, at, end);
         at += header.header_size + header.size) {
      // Other kinds, such as the input of link-time optimisation, are not for the driver to run.
      if (header.kind != kind_ptx && header.kind != kind_machine_code) continue;
      if (header.architecture > highest_architecture) continue;
      const Scope scope = (header.flags & flag_exact) != 0    ? Scope::exact
                          : (header.flags & flag_family) != 0 ? Scope::family
                                                              : Scope::generic;
      images.push_back({header.kind == kind_ptx, static_cast<int>(header.architecture), scope,
                        header.format_major, header.format_minor,
                        header.uncompressed_size != 0 ? header.uncompressed_size : header.size});
    }
    return images;
  }

  os::File file_;
  std::size_t reads_ = 0;
};

}  // namespace

std::vector<FatBinary> read_fat_binaries(const std::string& path,
                                         const std::vector<Extent>& sections) {
  std::vector<FatBinary> found;
  Walk walk(path);
  for (const Extent& section : sections) walk.add_section(section, found);
  return found;
}

}  // namespace softcu::binary
