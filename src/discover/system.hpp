// What the operating system provides: the dynamic loader's folders, and the driver.
#pragma once

#include "catalog/layouts.hpp"
#include "discover/machine.hpp"

namespace softcu::discover {

/// Replaces "*" and "@" in a list from catalog/layouts.hpp with the names for this processor.
std::string for_processor(std::string_view folders);

/// The folders in which ld.so.cache lists one of the catalog's libraries. Those with a driver come
/// first; otherwise they keep the cache's order.
base::Strings cached_folders(const Machine& machine);

base::Strings default_loader_folders(const Machine& machine);

/// The folders where platforms such as WSL, GKE and NixOS put the driver, which the dynamic loader
/// may not search.
base::Strings driver_folders(const Machine& machine);

/// Whether a path is under /usr/lib/wsl. Under WSL, only the driver that Windows provides there can
/// reach the GPU.
bool is_wsl_folder(std::string_view folder);

/// The version of NVIDIA's kernel module; empty if the module is not loaded.
base::Version read_module_version(const Machine& machine);

/// The PCI addresses of the GPUs that the kernel module drives.
base::Strings gpu_addresses(const Machine& machine);

/// A GPU's architecture, such as 90; 0 if it is not known. It comes from the PCI device number,
/// which the kernel has cached, so this does not wake a sleeping GPU.
int read_gpu_architecture(const Machine& machine, const std::string& address);

/// Reading a model name can wake a sleeping GPU, so call these only when the answer matters.
std::string read_gpu_model(const Machine& machine, const std::string& address);
base::Strings read_gpu_models(const Machine& machine);

}  // namespace softcu::discover
