// NVIDIA's wheels in a site-packages folder.
#pragma once

#include <string>
#include <vector>

#include "discover/folders.hpp"
#include "discover/machine.hpp"

namespace softcu::discover {

/// PyTorch bundles some libraries in torch/lib: CUDA's DLLs on Windows, and HIP on Linux.
constexpr std::string_view torch_folder = "torch";

struct Wheel {
  std::string name;  ///< In pip's spelling, such as "nvidia-cublas-cu12"
  base::Version version;
  int cuda_major = 0;
  std::string record;  ///< The path of its RECORD, which lists its files
};

/// The installed wheels that may hold an entry.
std::vector<Wheel> wheels_for(Folders& folders, const std::string& site_packages,
                              const catalog::Entry& entry);

/// The CUDA major in a path under site-packages, such as nvidia/cu13/lib; 0 if the path has none.
int major_of_wheel_folder(std::string_view path);

/// The CUDA major in the installed PyTorch's version, such as 2.6.0+cu124; 0 if it has none.
int torch_cuda_major(Folders& folders, const std::string& site_packages);

/// The folders under site-packages that are laid out like a toolkit, with lib, include and bin.
base::Strings wheel_prefixes(Folders& folders, const std::string& site_packages);

/// If `folder` belongs to one of NVIDIA's wheels, the site-packages folder above it; otherwise "".
std::string site_packages_above(Folders& folders, const std::string& folder);

/// The site-packages folders that belong to a process, in the order of Python's own search.
base::Strings site_packages_of(Folders& folders, const Machine& machine);

/// The site-packages folders of the user, pyenv and the system that hold NVIDIA's wheels. A plain
/// `pip install` writes there when no environment is active. Empty inside Python, where sys.path
/// already says which folders count.
base::Strings default_site_packages(Folders& folders, const Machine& machine);

}  // namespace softcu::discover
