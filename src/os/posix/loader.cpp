#include "os/loader.hpp"

#include <dlfcn.h>
#include <link.h>

#include <exception>

#include "os/files.hpp"
#include "os/path.hpp"

namespace softcu::os {
namespace {

bool holds_address(const dl_phdr_info& object, const void* address) {
  const auto offset = reinterpret_cast<ElfW(Addr)>(address) - object.dlpi_addr;
  for (int index = 0; index < object.dlpi_phnum; ++index) {
    const ElfW(Phdr)& segment = object.dlpi_phdr[index];
    if (segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz) return true;
  }
  return false;
}

/// The linker guards the name with a lock that ThreadSanitizer cannot see. A sanitized program
/// would get a report from strlen or memcpy, even if softcu itself is built without it.
[[gnu::no_sanitize_thread]] std::string name_of(const dl_phdr_info& object) {
  std::string name;
  for (const volatile char* next = object.dlpi_name; next != nullptr && *next != '\0'; ++next)
    name += *next;
  return name;
}

/// The named objects: all of them, or the one that holds `address`.
base::Strings object_paths(const void* address) {
  struct Search {
    const void* address;
    base::Strings paths;
  } search{address, {}};
  ::dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* context) {
        auto& [wanted, paths] = *static_cast<Search*>(context);
        if (wanted != nullptr && !holds_address(*object, wanted)) return 0;
        try {
          if (std::string name = name_of(*object); !name.empty()) paths.push_back(std::move(name));
        } catch (const std::exception&) {
          return 1;  // Unwinding would leave the linker's lock held.
        }
        return 0;
      },
      &search);
  for (std::string& path : search.paths) {
    const bool is_indirect = !is_absolute(path) || base::has_text(path, "/../");
    if (!is_indirect || !base::has_text(path, "/")) continue;
    const std::string folder = real_path(parent(path));
    if (!folder.empty()) path = child(folder, file_name(path));
  }
  return std::move(search.paths);
}

}  // namespace

OpenedLibrary open_library(const std::string& path) {
  // RTLD_NOW makes a missing import an error here; lazy binding would end the process later.
  void* handle = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (handle != nullptr) return {handle, ""};
  const char* problem = ::dlerror();
  return {nullptr, problem != nullptr ? problem : "dlopen failed"};
}

void* find_symbol(void* handle, const char* name) {
  void* address = ::dlsym(handle, name);
  if (address == nullptr) ::dlerror();  // Or the program would take it for an error of its own.
  return address;
}

base::Strings loaded_objects() { return object_paths(nullptr); }

std::string executable_path() { return real_path("/proc/self/exe"); }

std::string system_folder() { return ""; }

std::string own_library_path() {
  static const char marker = 0;
  const base::Strings paths = object_paths(&marker);
  return paths.empty() ? "" : paths.front();
}

}  // namespace softcu::os
