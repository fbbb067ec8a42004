// NVIDIA's wheels in a site-packages folder.
#pragma once

#include <string>
#include <vector>

#include "discover/folders.hpp"
#include "discover/machine.hpp"

namespace softcu::discover {

/// PyTorch brings CUDA's DLLs itself on Windows, and HIP on Linux, in torch/lib.
constexpr std::string_view torch_folder = "torch";

struct Wheel {
  std::string name;  ///< In pip's spelling, such as "nvidia-cublas-cu12"
  base::Version version;
  int cuda_major = 0;
  std::string record;  ///< The path of its list of files
};

/// The installed wheels that may hold an entry.
std::vector<Wheel> wheels_for(Folders& folders, const std::string& site_packages,
                              const catalog::Entry& entry);

/// From a path under site-packages, such as nvidia/cu13/lib; 0 if it does not tell.
int major_of_wheel_folder(std::string_view path);

/// From a version such as 2.6.0+cu124; 0 if it does not tell.
int torch_cuda_major(Folders& folders, const std::string& site_packages);

/// The folders under site-packages that are laid out like a toolkit, with lib, include and bin.
base::Strings wheel_prefixes(Folders& folders, const std::string& site_packages);

/// The site-packages folder that holds a folder of a wheel; "" if it is not one.
std::string site_packages_above(Folders& folders, const std::string& folder);

/// The site-packages folders that belong to a process, in the order of Python's own search.
base::Strings site_packages_of(Folders& folders, const Machine& machine);

/// Where a plain `pip install` puts NVIDIA's wheels when no environment is active: the folders of
/// the user, of pyenv and of the system that have any. None under Python, which knows its own.
base::Strings default_site_packages(Folders& folders, const Machine& machine);

}  // namespace softcu::discover
