// Finds the paths and search paths of the program, and of the binary that holds this copy of
// softcu. By the time of a search their files may be unreadable, deleted or moved, and the working
// directory may have changed. So the facts are taken from memory, and recorded when the binary is
// loaded.
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstring>

#include "os/files.hpp"
#include "os/fork_guard.hpp"
#include "os/loader.hpp"
#include "os/path.hpp"

namespace softcu::os {
namespace {

struct Binary {
  const char* name;  ///< As the loader was given it; "" for the program
  const char* search_path;
  bool is_runpath;
};

struct Start {
  Binary own;
  Binary program;
  std::array<char, PATH_MAX> executable;
  std::array<char, PATH_MAX> working_folder;
};

// A constructor fills this in before the binary's own code can start a thread, so it needs no lock.
Start start;

bool holds(const dl_phdr_info& object, ElfW(Addr) address) {
  for (int index = 0; index < object.dlpi_phnum; ++index) {
    const ElfW(Phdr)& segment = object.dlpi_phdr[index];
    if (segment.p_type == PT_LOAD && address - object.dlpi_addr - segment.p_vaddr < segment.p_memsz)
      return true;
  }
  return false;
}

// NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as integers.
Binary binary_of(const dl_phdr_info& object) {
  Binary binary{object.dlpi_name, "", false};
  const ElfW(Dyn)* dynamic = nullptr;
  for (int index = 0; index < object.dlpi_phnum; ++index) {
    const ElfW(Phdr)& segment = object.dlpi_phdr[index];
    if (segment.p_type == PT_DYNAMIC)
      dynamic = reinterpret_cast<const ElfW(Dyn)*>(object.dlpi_addr + segment.p_vaddr);
  }
  ElfW(Addr) strings = 0;
  const ElfW(Dyn)* path = nullptr;
  for (; dynamic != nullptr && dynamic->d_tag != DT_NULL; ++dynamic) {
    if (dynamic->d_tag == DT_STRTAB) strings = dynamic->d_un.d_ptr;
    if (dynamic->d_tag == DT_RUNPATH || (dynamic->d_tag == DT_RPATH && path == nullptr))
      path = dynamic;
  }
  if (path == nullptr || strings == 0) return binary;
  // glibc turns DT_STRTAB into an absolute address, unless the dynamic section is read-only.
  if (!holds(object, strings)) strings += object.dlpi_addr;
  binary.search_path = reinterpret_cast<const char*>(strings + path->d_un.d_val);
  binary.is_runpath = path->d_tag == DT_RUNPATH;
  return binary;
}

void note_executable() {
  // If the program was started as `ld.so PROGRAM`, /proc/self/exe names the dynamic loader instead.
  const bool is_through_loader = ::getauxval(AT_BASE) == 0;
  const std::size_t room = start.executable.size() - 1;
  if (!is_through_loader && ::readlink("/proc/self/exe", start.executable.data(), room) > 0) return;
  const char* name = is_through_loader && std::strchr(program_invocation_name, '/') != nullptr
                         ? program_invocation_name
                         : reinterpret_cast<const char*>(::getauxval(AT_EXECFN));
  if (name != nullptr) std::strncpy(start.executable.data(), name, room);
}
// NOLINTEND(performance-no-int-to-ptr)

[[gnu::constructor(101)]] void note_start() {
  if (start.own.name != nullptr) return;
  const ForkGuard fork_guard;
  ::dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* /*context*/) {
        if (start.program.name == nullptr) start.program = binary_of(*object);
        if (holds(*object, reinterpret_cast<ElfW(Addr)>(&start))) start.own = binary_of(*object);
        return static_cast<int>(start.own.name != nullptr);
      },
      nullptr);
  if (start.own.name == nullptr) start.own = start.program;
  note_executable();
  const bool is_relative =
      start.executable[0] != '/' || (start.own.name[0] != '/' && start.own.name[0] != '\0');
  if (is_relative && ::getcwd(start.working_folder.data(), PATH_MAX) == nullptr)
    start.working_folder[0] = '\0';
}

std::string absolute(const char* path) {
  if (is_absolute(path)) return path;
  return *path != '\0' && start.working_folder[0] == '/' ? child(start.working_folder.data(), path)
                                                         : "";
}

void add_search_path(const Binary& binary, const std::string& path, base::Strings& folders) {
  for (const std::string_view entry : base::split(binary.search_path, ':')) {
    // Ignore $ORIGIN in a set-uid program: an attacker could hard-link the program into a folder
    // full of their own libraries.
    if (base::has_text(entry, "ORIGIN") && (path.empty() || ::getauxval(AT_SECURE) != 0)) continue;
    std::string folder = base::replace_all(base::replace_all(entry, "${ORIGIN}", "$ORIGIN"),
                                           "$ORIGIN", parent(path));
    if (is_absolute(folder)) folders.push_back(std::move(folder));
  }
}

}  // namespace

std::string executable_path() {
  note_start();
  std::string path = absolute(start.executable.data());
  // A path from /proc has its links resolved already, but one from the command line may not.
  std::string real = real_path(path);
  return real.empty() ? path : real;
}

std::string own_library_path() {
  note_start();
  std::string path = absolute(start.own.name);
  if (!base::has_text(path, "/./") && !base::has_text(path, "/../")) return path;
  const std::string folder = real_path(parent(path));
  return folder.empty() ? path : child(folder, file_name(path));
}

base::Strings own_search_path() {
  const std::string library = own_library_path();
  base::Strings folders;
  if (!library.empty()) add_search_path(start.own, library, folders);
  const bool inherits = !start.own.is_runpath && !start.program.is_runpath;
  if ((library.empty() || inherits) && start.program.search_path[0] != '\0')
    add_search_path(start.program, executable_path(), folders);
  return folders;
}

}  // namespace softcu::os
