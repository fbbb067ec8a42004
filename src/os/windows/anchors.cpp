#include "os/anchors.hpp"

#include <cstring>
#include <exception>

#include "os/windows/modules.hpp"

// A PE section tells other copies where this copy's anchor is. A section needs no exported symbol,
// and survives stripping. The digit in its name is the block's version, and it holds only the
// anchor.
#ifdef _MSC_VER
#pragma section(".softcu1", read, write)
#define SOFTCU_IN_OWN_SECTION __declspec(allocate(".softcu1"))
#else
#define SOFTCU_IN_OWN_SECTION [[gnu::section(".softcu1"), gnu::used]]
#endif

namespace softcu::os {
namespace {

Anchor* anchor_of(HMODULE module) {
  auto* image = reinterpret_cast<char*>(module);
  const auto* start = reinterpret_cast<const IMAGE_DOS_HEADER*>(image);
  if (start->e_magic != IMAGE_DOS_SIGNATURE) return nullptr;  // Some DLLs wipe their headers.
  const auto* headers = reinterpret_cast<const IMAGE_NT_HEADERS*>(image + start->e_lfanew);
  if (headers->Signature != IMAGE_NT_SIGNATURE) return nullptr;
  const auto* section = reinterpret_cast<const IMAGE_SECTION_HEADER*>(
      reinterpret_cast<const char*>(&headers->OptionalHeader) +
      headers->FileHeader.SizeOfOptionalHeader);
  for (int left = headers->FileHeader.NumberOfSections; left > 0; --left, ++section) {
    if (std::memcmp(section->Name, ".softcu1", IMAGE_SIZEOF_SHORT_NAME) == 0 &&
        (section->Characteristics & IMAGE_SCN_MEM_WRITE) != 0) {
      return reinterpret_cast<Anchor*>(image + section->VirtualAddress);
    }
  }
  return nullptr;
}

void agree_with(HMODULE listed, ProcessBlock*& block) {
  // The reference keeps another thread from unloading the module while it is read.
  HMODULE module = nullptr;
  if (::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                           reinterpret_cast<const wchar_t*>(listed), &module) == 0) {
    return;
  }
  if (Anchor* anchor = anchor_of(module)) agree(*anchor, block);
  ::FreeLibrary(module);
}

/// Join as soon as this copy is loaded, so that it knows the block even if every earlier copy is
/// unloaded before its first call.
[[maybe_unused]] const ProcessBlock& joined_at_load = process_block();

}  // namespace

SOFTCU_IN_OWN_SECTION Anchor softcu_anchor{nullptr};

void* allocate_shared(std::size_t size) noexcept {
  return ::HeapAlloc(::GetProcessHeap(), 0, size);
}

void free_shared(void* memory) noexcept {
  if (memory != nullptr) ::HeapFree(::GetProcessHeap(), 0, memory);
}

/// Windows has no place to leave the address that is private to the process. So if every copy of
/// softcu is unloaded, the next one to be loaded makes a new block, and the old one leaks.
void leave_behind(ProcessBlock* /*block*/) noexcept {}

ProcessBlock* block_left_behind() noexcept { return nullptr; }

void agree_with_every_copy(ProcessBlock*& block) noexcept {
  try {
    for (HMODULE module : loaded_modules()) agree_with(module, block);
  } catch (const std::exception&) {
    // If there is no memory for the list of modules, this copy keeps a block of its own.
  }
}

}  // namespace softcu::os
