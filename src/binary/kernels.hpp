// Reads which GPUs a binary's kernels were built for, from the headers of its fat binaries.
//
// NVIDIA does not document this format. tests/scenarios/test_kernels.py compares this reader's
// results with cuobjdump's.
#pragma once

#include <string>
#include <vector>

#include "binary/extent.hpp"

namespace softcu::binary {

/// Of one file's kernel images, only this many are read.
constexpr std::size_t most_kernel_images = 200'000;

/// One source file's kernels, built for one architecture.
struct KernelImage {
  /// `family` is the suffix "f", as in sm_100f, which ties the code to one family of GPUs. `exact`
  /// is the suffix "a", as in sm_90a, which ties it to one architecture.
  enum class Scope { generic, family, exact };

  bool is_ptx = false;
  int architecture = 0;  ///< Such as 90
  Scope scope = Scope::generic;
  int format_major = 0;  ///< The version of the PTX, or of the machine code's container
  int format_minor = 0;
  std::uint64_t size = 0;  ///< Uncompressed
};

/// The images of one source file. The driver needs one of them to suit the GPU.
using FatBinary = std::vector<KernelImage>;

/// `sections` comes from Image::kernel_data. Reading a section stops at its first invalid header.
std::vector<FatBinary> read_fat_binaries(const std::string& path,
                                         const std::vector<Extent>& sections);

}  // namespace softcu::binary
