#include "os/anchors.hpp"

#include <libintl.h>
#include <link.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

// An ELF note tells other copies where this copy's anchor is. A note needs no exported symbol, and
// survives stripping. Its type is the block's version. Its content is the anchor's offset from the
// note, which needs no relocation.
asm(R"(
  .pushsection .note.softcu, "a", %note
  .balign 4
  .long 7, 4, 1
  .asciz "softcu"
  .balign 4
  .long softcu_anchor - .
  .popsection
)");

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak, gnu::visibility("default")]] void __lsan_ignore_object(const void* object);

namespace softcu::os {
namespace {

/// The block's address is left behind as the "folder" of this gettext domain. gettext's table is
/// the only place in the C library for a named string that every module can read and that, unlike
/// an environment variable, child programs do not inherit.
constexpr const char* domain = "softcu-process-block-1";

Anchor* anchor_in(char* notes, std::size_t size) {
  constexpr char owner[] = "softcu";
  constexpr unsigned block_version = 1;
  // Align to 4 bytes whatever the segment says; binary/elf_notes.cpp has the reason.
  const auto aligned = [](std::size_t at) { return (at + 3) / 4 * 4; };
  for (std::size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
    ElfW(Nhdr) note;
    std::memcpy(&note, notes + at, sizeof note);
    const std::size_t body = aligned(at + sizeof note + note.n_namesz);
    std::int32_t distance = 0;
    if (note.n_type == block_version && note.n_namesz == sizeof owner &&
        body + sizeof distance <= size &&
        std::memcmp(notes + at + sizeof note, owner, sizeof owner) == 0) {
      std::memcpy(&distance, notes + body, sizeof distance);
      return reinterpret_cast<Anchor*>(notes + body + distance);
    }
    at = aligned(body + note.n_descsz);
  }
  return nullptr;
}

/// Whether a note segment is mapped, and so safe to read. Tools that rewrite binaries can leave one
/// outside every loaded segment.
bool is_mapped(const dl_phdr_info& object, const ElfW(Phdr) & notes) {
  for (int index = 0; index < object.dlpi_phnum; ++index) {
    const ElfW(Phdr)& segment = object.dlpi_phdr[index];
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_R) != 0 &&
        notes.p_vaddr >= segment.p_vaddr &&
        notes.p_vaddr + notes.p_memsz <= segment.p_vaddr + segment.p_filesz) {
      return true;
    }
  }
  return false;
}

Anchor* anchor_of(const dl_phdr_info& object) {
  for (int index = 0; index < object.dlpi_phnum; ++index) {
    const ElfW(Phdr)& segment = object.dlpi_phdr[index];
    if (segment.p_type != PT_NOTE || !is_mapped(object, segment)) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the linker gives addresses as integers.
    auto* notes = reinterpret_cast<char*>(object.dlpi_addr + segment.p_vaddr);
    if (Anchor* anchor = anchor_in(notes, segment.p_memsz)) return anchor;
  }
  return nullptr;
}

/// Join as soon as this copy is loaded, so that it knows the block even if every earlier copy is
/// unloaded before its first call.
[[gnu::constructor(101)]] void join_at_load() { process_block(); }

}  // namespace

[[gnu::used]] Anchor softcu_anchor;

void* allocate_shared(std::size_t size) noexcept { return std::malloc(size); }

void free_shared(void* memory) noexcept { std::free(memory); }

void leave_behind(ProcessBlock* block) noexcept {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "/softcu/%p", static_cast<void*>(block));
  ::bindtextdomain(domain, text.data());
  // LeakSanitizer cannot follow a pointer that is kept as text.
  if (__lsan_ignore_object != nullptr) __lsan_ignore_object(block);
}

ProcessBlock* block_left_behind() noexcept {
  const char* text = ::bindtextdomain(domain, nullptr);
  void* block = nullptr;
  if (text == nullptr || std::sscanf(text, "/softcu/%p", &block) != 1) return nullptr;
  return static_cast<ProcessBlock*>(block);
}

void agree_with_every_copy(ProcessBlock*& block) noexcept {
  ::dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* context) {
        if (Anchor* anchor = anchor_of(*object)) {
          agree(*anchor, *static_cast<ProcessBlock**>(context));
        }
        return 0;
      },
      &block);
}

}  // namespace softcu::os
