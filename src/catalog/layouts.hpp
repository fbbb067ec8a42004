// Where each platform keeps CUDA's files. Lists are separated by spaces. "*" stands for
// `processor_folder`, such as x86_64-linux-gnu, and "@" for the processor's name, such as x86_64.
#pragma once

#include <string_view>

#include "os/platform.hpp"

namespace softcu::catalog {

struct Layout {
  std::string_view processor_folder;

  /// The folders under a toolkit's root that have a lib or a bin of their own.
  std::string_view prefixes;

  /// The subfolders to search, indexed by Kind: under a toolkit's prefix, and under a wheel's.
  std::string_view folders[5];
  std::string_view wheel_folders[5];

  std::string_view loader_folders;  ///< The dynamic loader's defaults
  std::string_view driver_folders;  ///< Where a driver is put without telling the dynamic loader

  /// The usual places of toolkits, separated by ":". A final "#" stands for any version, newest
  /// first.
  std::string_view toolkits;
};

constexpr Layout linux_layout = {
    os::is_arm ? "aarch64-linux-gnu" : "x86_64-linux-gnu",
    "nvvm extras/CUPTI compute-sanitizer",
    {"lib64 lib lib/* build/lib", "include include/cccl include/* build/include",
     "lib64 lib lib/* build/lib", "libdevice nvvm/libdevice lib lib64", "bin"},
    {"lib nvvm/lib64", "include include/cccl include/* build/include nvvm/include",
     "lib nvvm/lib64", "libdevice nvvm/libdevice lib lib64", "bin"},
    "/usr/lib/* /lib/* /usr/lib64 /lib64 /usr/lib /lib",
    "/usr/lib/wsl/lib /usr/local/nvidia/lib64 /usr/local/nvidia/lib /run/opengl-driver/lib "
    "/usr/lib/*/nvidia/current /usr/lib/*/nvidia /usr/lib/*/tegra /usr/lib64/nvidia "
    "/.singularity.d/libs /usr/lib64-nvidia",
    "/usr/local/cuda:/usr/local/cuda-#:/opt/cuda:/opt/cuda-#:/opt/nvidia/hpc_sdk/Linux_@/#:"
    "/opt/rocm:/opt/rocm/core:/opt/rocm-#"};

/// Newer toolkits keep their DLLs in a folder for each processor, and CUPTI's in lib64. Conda lays
/// its Library folder out as a toolkit. The toolkits lie under Program Files.
constexpr std::string_view dll_folders = "bin bin/* bin/x86_64 nvvm/bin nvvm/bin/* lib lib64";
constexpr Layout windows_layout = {
    os::is_arm ? "arm64" : "x64",
    "nvvm extras/CUPTI compute-sanitizer Library Library/nvvm",
    {dll_folders, "include include/cccl include/targets/* include/targets/*/cccl", "lib/* lib",
     "libdevice nvvm/libdevice lib lib64", "bin"},
    {dll_folders, "include include/cccl include/targets/* include/targets/*/cccl nvvm/include",
     "lib/* lib", "libdevice nvvm/libdevice lib lib64", "bin"},
    "",
    "",
    "/NVIDIA GPU Computing Toolkit/CUDA/v#"};

constexpr Layout layout = os::is_windows ? windows_layout : linux_layout;

/// Where wheels put their files, under site-packages.
constexpr std::string_view wheel_roots =
    "nvidia cutensor cuquantum cusparselt nvpl tensorrt_libs cutlass_library/source _rocm_sdk_core";

/// A wheel whose name has this holds a smaller build of the same library, as
/// nvidia-cudnn-jit-cu12 does in nvidia/cudnn_jit.
constexpr std::string_view wheel_variant = "-jit";

/// These wheels and packages have a folder for each major, as in nvidia/cublasmp/cu12 and
/// /usr/lib64/libcudss/12.
constexpr std::string_view wheels_by_major = "cublasmp cufftmp cusolvermp";
constexpr std::string_view packages_by_major =
    "libcutensor libcusparseLt libcudss libcuquantum nvshmem";

}  // namespace softcu::catalog
