#include "os/loader.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <exception>

#include "os/files.hpp"
#include "os/fork_guard.hpp"
#include "os/path.hpp"
#include "os/posix/pending_error.hpp"
#include "os/shortage.hpp"

namespace softcu::os {
namespace {

/// Copies an object's name byte by byte. The dynamic loader guards the name with a lock that
/// ThreadSanitizer cannot see, so strlen or memcpy would cause a false report in a sanitized
/// program, even if softcu itself is built without the sanitizer.
[[gnu::no_sanitize_thread]] std::string name_of(const dl_phdr_info& object) {
  std::string name;
  for (const volatile char* next = object.dlpi_name; next != nullptr && *next != '\0'; ++next)
    name += *next;
  return name;
}

/// The address space that a library takes, which its zeroed data can make larger than its file.
std::size_t mapped_size(const File& file) {
  ElfW(Ehdr) header{};
  file.read(0, sizeof header).copy(reinterpret_cast<char*>(&header), sizeof header);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return 0;
  if (header.e_phentsize != sizeof(ElfW(Phdr))) return 0;
  std::size_t size = 0;
  for (std::size_t index = 0; index < header.e_phnum; ++index) {
    ElfW(Phdr) segment{};
    file.read(header.e_phoff + index * sizeof segment, sizeof segment)
        .copy(reinterpret_cast<char*>(&segment), sizeof segment);
    if (segment.p_type == PT_LOAD) size = std::max(size, segment.p_vaddr + segment.p_memsz);
  }
  return size;
}

/// Whether dlopen failed for lack of file descriptors or address space. dlerror gives only a text,
/// so this opens the file and reserves as much address space, to see whether either fails.
bool is_short_of_room_for(const std::string& path) {
  const File file(path);
  if (shortage() != 0) return true;
  const std::size_t size = mapped_size(file);
  if (size == 0) return false;
  void* room = ::mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  room == MAP_FAILED ? note_if_shortage(errno) : static_cast<void>(::munmap(room, size));
  return shortage() != 0;
}

}  // namespace

OpenedLibrary open_library(const std::string& path) {
  const ForkGuard fork_guard;
  const PendingError pending;
  // Try twice, in case the first failure was a shortage that ended before it could be detected.
  for (int tries = 1;; ++tries) {
    // RTLD_NOW makes a missing import an error here; lazy binding would end the process later.
    void* handle = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (handle != nullptr) return {handle, ""};
    const char* reason = ::dlerror();
    std::string problem = reason != nullptr ? reason : "dlopen failed";
    if (is_short_of_room_for(path) || tries == 2) return {nullptr, std::move(problem)};
  }
}

void open_for_all(const char* soname) {
  const ForkGuard fork_guard;
  const PendingError pending;
  ::dlopen(soname, RTLD_NOW | RTLD_GLOBAL | RTLD_NODELETE);
}

void* find_symbol(void* handle, const char* name) {
  const PendingError pending;
  return ::dlsym(handle, name);
}

base::Strings loaded_objects() {
  base::Strings paths;
  {
    // A child that was forked now would inherit the dynamic loader's lock while it is held.
    const ForkGuard fork_guard;
    ::dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t /*size*/, void* found) {
          try {
            if (std::string name = name_of(*object); !name.empty())
              static_cast<base::Strings*>(found)->push_back(std::move(name));
          } catch (const std::exception&) {
            note_if_shortage(ENOMEM);
            // Stop without throwing, since unwinding would leave the dynamic loader's lock held.
            return 1;
          }
          return 0;
        },
        &paths);
  }
  for (std::string& path : paths) {
    const bool is_indirect = !is_absolute(path) || base::has_text(path, "/../");
    if (!is_indirect || !base::has_text(path, "/")) continue;
    const std::string folder = real_path(parent(path));
    if (!folder.empty()) path = child(folder, file_name(path));
  }
  return paths;
}

std::string system_folder() { return ""; }

}  // namespace softcu::os
