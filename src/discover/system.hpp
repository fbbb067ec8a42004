// What the operating system provides: the dynamic loader's folders, and the driver.
#pragma once

#include "catalog/layouts.hpp"
#include "discover/machine.hpp"

namespace softcu::discover {

/// One of the layout's lists, with this processor's names filled in.
std::string for_processor(std::string_view folders);

/// The folders in which the dynamic loader's cache has a known library, in the cache's order.
base::Strings cached_folders(const Machine& machine);

base::Strings default_loader_folders(const Machine& machine);

/// Where platforms put the driver without telling the dynamic loader.
base::Strings driver_folders(const Machine& machine);

/// Under WSL, only the driver that Windows provides can reach the GPU.
bool is_wsl_folder(std::string_view folder);

/// Empty if the module is not loaded.
base::Version read_module_version(const Machine& machine);

/// The PCI addresses of the GPUs that the kernel module drives.
base::Strings gpu_addresses(const Machine& machine);

/// Such as 90; 0 if it is not known. The kernel has the answer at hand, so no GPU wakes.
int read_gpu_architecture(const Machine& machine, const std::string& address);

/// These can wake a sleeping GPU, so they are only for when the answer matters.
std::string read_gpu_model(const Machine& machine, const std::string& address);
base::Strings read_gpu_models(const Machine& machine);

}  // namespace softcu::discover
