#include "catalog/gpus.hpp"

#include <cstdint>

#include "catalog/majors.hpp"

namespace softcu::catalog {
namespace {

struct Devices {
  std::uint16_t first;
  std::uint16_t last;
  std::uint8_t architecture;
};

// NVIDIA gives each chip a block of numbers. The blocks are those in the PCI ID Repository, and in
// the list of GPUs that NVIDIA's kernel module supports.
// clang-format off
constexpr Devices devices[] = {
    {0x1000, 0x103f, 35}, {0x1280, 0x12bf, 35},
    {0x1340, 0x13bf, 50}, {0x13c0, 0x143f, 52}, {0x1617, 0x1667, 52}, {0x1740, 0x17bf, 50},
    {0x17c0, 0x17ff, 52},
    {0x15f0, 0x15ff, 60}, {0x1b00, 0x1d7f, 61},
    {0x1d80, 0x1dff, 70}, {0x1e00, 0x1fff, 75}, {0x2180, 0x21ff, 75},
    {0x2080, 0x20ff, 80}, {0x2200, 0x227f, 86}, {0x2400, 0x25ff, 86}, {0x2680, 0x28ff, 89},
    {0x2300, 0x237f, 90},
    {0x2900, 0x29ff, 100}, {0x3180, 0x327f, 103},
    {0x2b80, 0x2dff, 120}, {0x2f00, 0x2f7f, 120}, {0x2e00, 0x2e7f, 121},
};
// clang-format on

}  // namespace

int architecture_of_device(unsigned device) {
  for (const Devices& block : devices) {
    if (block.first <= device && device <= block.last) return block.architecture;
  }
  return 0;
}

bool has_dropped(int cuda_major, int architecture) {
  return architecture != 0 && architecture < base::Version(cuda.row(cuda_major).oldest_gpu)[0];
}

base::Version first_release_for(int architecture) {
  for (const Major& row : cuda.majors) {
    const std::string_view release = value_in(row.new_gpus, base::decimal(architecture));
    if (!release.empty()) return base::Version(release);
  }
  return {};
}

bool predates(const base::Version& release, int architecture) {
  // A GPU also runs machine code for the first architecture of its family, as sm_86 runs sm_80's,
  // so the release needs to support only that one.
  const base::Version first =
      first_release_for(is_embedded(architecture) ? architecture : architecture / 10 * 10);
  return !release.empty() && release.first(2) < first && !release.agrees_with(first);
}

bool is_embedded(int architecture) {
  constexpr int embedded[] = {53, 62, 72, 87, 101, 110};
  return base::contains(embedded, architecture);
}

}  // namespace softcu::catalog
