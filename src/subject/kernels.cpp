#include "subject/kernels.hpp"

#include <set>
#include <tuple>

#include "binary/image.hpp"
#include "catalog/gpus.hpp"
#include "catalog/majors.hpp"

namespace softcu::subject {
namespace {

using base::cat;
using base::decimal;
using binary::FatBinary;
using binary::KernelImage;
using Scope = KernelImage::Scope;

/// CUDA 12 writes machine code in this format from sm_100 on, and CUDA 13 for every architecture.
constexpr struct { int minor, first_architecture, cuda_major; } new_format = {8, 100, 13};

/// Images are often compressed, so only their size shows whether they hold a kernel. The size of
/// the PTX is the better sign, and decides if there is any.
bool may_hold_a_kernel(const FatBinary& images) {
  constexpr std::uint64_t smallest_ptx = 80;
  constexpr std::uint64_t smallest_in_old_format = 1500;
  constexpr std::uint64_t smallest_in_new_format = 2500;
  bool is_large = false;
  for (const KernelImage& image : images) {
    if (image.is_ptx) return image.size >= smallest_ptx;
    is_large |= image.size >= (image.format_minor >= new_format.minor ? smallest_in_new_format
                                                                      : smallest_in_old_format);
  }
  return is_large;
}

bool suits(const KernelImage& image, int gpu) {
  if (image.architecture == gpu) return true;
  if (image.architecture > gpu || image.scope == Scope::exact) return false;
  if (image.is_ptx && image.scope == Scope::generic) return true;
  return image.architecture / 10 == gpu / 10 && !catalog::is_embedded(gpu) &&
         !catalog::is_embedded(image.architecture);
}

/// The first CUDA release whose driver can compile the image's PTX; empty if that is not known.
base::Version release_for_ptx(const KernelImage& image) {
  const std::string version = cat(decimal(image.format_major), ".", decimal(image.format_minor));
  for (const catalog::Major& row : catalog::cuda.majors) {
    const std::string_view release = catalog::value_in(row.ptx_versions, version);
    if (!release.empty()) return base::Version(release);
  }
  // For a PTX version newer than the table, assume that it still keeps step with the CUDA release.
  const catalog::Major& newest = catalog::cuda.row(catalog::newest_major());
  const int ahead = image.format_major - base::Version(newest.ptx_versions)[0];
  if (ahead < 0 || newest.ptx_versions.empty()) return {};
  return base::Version(cat(decimal(newest.number + ahead), ".", decimal(image.format_minor)));
}

bool is_special(const FatBinary& images) {
  return std::none_of(images.begin(), images.end(),
                      [](const KernelImage& image) { return image.scope == Scope::generic; });
}

}  // namespace

Kernels read_kernels(const std::string& path) {
  Kernels kernels;
  for (FatBinary& images : binary::read_fat_binaries(path, binary::Image(path).kernel_data())) {
    if (may_hold_a_kernel(images)) kernels.push_back(std::move(images));
  }
  return kernels;
}

base::Strings targets_of(const Kernels& kernels) {
  std::set<std::tuple<bool, int, Scope>> sorted;
  for (const FatBinary& images : kernels) {
    for (const KernelImage& image : images)
      sorted.emplace(image.is_ptx, image.architecture, image.scope);
  }
  base::Strings targets;
  for (const auto& [is_ptx, architecture, scope] : sorted) {
    targets.push_back(cat(is_ptx ? "compute_" : "sm_", decimal(architecture),
                          scope == Scope::exact    ? "a"
                          : scope == Scope::family ? "f"
                                                   : ""));
  }
  return targets;
}

int least_cuda_major(const Kernels& kernels) {
  int major = 0;
  for (const FatBinary& images : kernels) {
    for (const KernelImage& image : images) {
      if (image.is_ptx) {
        major = std::max(major, release_for_ptx(image)[0]);
      } else if (image.format_minor >= new_format.minor &&
                 image.architecture < new_format.first_architecture) {
        major = std::max(major, new_format.cuda_major);
      }
    }
  }
  return major;
}

Coverage coverage_of(const Kernels& kernels, int architecture, const base::Version& driver_cuda) {
  Coverage coverage;
  std::size_t for_others = 0;
  for (const FatBinary& images : kernels) {
    bool has_machine_code = false;
    std::optional<base::Version> oldest_ptx;
    for (const KernelImage& image : images) {
      if (!suits(image, architecture)) continue;
      has_machine_code |= !image.is_ptx;
      if (image.is_ptx && (!oldest_ptx || release_for_ptx(image) < *oldest_ptx))
        oldest_ptx = release_for_ptx(image);
    }
    if (has_machine_code) {
      ++coverage.as_machine_code;
    } else if (!oldest_ptx) {
      ++(is_special(images) ? for_others : coverage.lacking);
    } else if (driver_cuda.empty() || !(driver_cuda < *oldest_ptx)) {
      ++coverage.as_ptx;
    } else {
      ++coverage.lacking;
      coverage.ptx_needs = std::max(coverage.ptx_needs, *oldest_ptx);
    }
  }
  if (for_others == kernels.size()) coverage.lacking = for_others;
  return coverage;
}

}  // namespace softcu::subject
