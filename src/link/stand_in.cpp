// The first call through a stand-in; see stand_in.hpp.
#ifdef __ELF__

#include "link/stand_in.hpp"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>

#include "catalog/majors.hpp"
#include "load/loader.hpp"
#include "os/environment.hpp"

namespace softcu::link {
namespace {

/// Either the function to jump to, or else what to return in its place.
struct Answer {
  void* address;
  std::intptr_t result;
};

constexpr Route no_routes[] = {{}};
constexpr std::array<const char*, 10> no_first_functions{};
alignas(16) constexpr char zeros[256]{};

template <class Target>
Target* at_distance(const std::int32_t& distance) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the target is another object.
  return reinterpret_cast<Target*>(reinterpret_cast<std::intptr_t>(&distance) + distance);
}

const char* soname_of(const StandInLibrary& library) {
  return reinterpret_cast<const char*>(&library + 1);
}

Result<Library> open_by_soname(const Descriptor& descriptor, const Query& /*query*/) {
  return loading::load_soname(descriptor.table.component);
}

/// A table with no functions, which makes the search accept only this soname's ABI number.
Table table_for(const char* soname) {
  constexpr base::Range any_major = {0, 999};
  const catalog::LibraryName name = catalog::parse_library_name(soname);
  if (name.entry == nullptr) return {soname, any_major, {}, no_routes};
  const std::optional<int> number = catalog::abi_number(name);
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the names are whole literals.
  return {name.entry->name.data(),
          name.entry->is(catalog::Entry::in_driver) ? base::Range() : any_major,
          number ? base::Range{*number, *number} : base::Range(), no_routes};
}

struct UntabledApi {
  explicit UntabledApi(const StandInLibrary& library)
      : table(table_for(soname_of(library))),
        descriptor{table, library.cuda_major, library.cuda_major, table.majors,
                   table.component == soname_of(library) ? open_by_soname : search},
        api{descriptor, library.absent, library.absent, nullptr, nullptr, no_first_functions} {}

  Table table;
  Descriptor descriptor;
  Api api;
};

/// The library's Api: its table's if it has one, or else one made on first use. Null if memory has
/// run out.
Api* api_of(StandInLibrary& library) noexcept {
  if (library.api_of != 0) return at_distance<Api*()>(library.api_of)();
  Api* known = library.api;
  if (known != nullptr) return known;
  try {
    auto* made = new UntabledApi(library);
    if (library.api.compare_exchange_strong(known, &made->api)) return &made->api;
    delete made;
  } catch (const std::exception&) {
    return nullptr;
  }
  return known;
}

Lookup look_up_stand_in(Api& api, StandInSlot& slot) {
  if (slot.built_in != 0 && open(api) && api.handle == built_in.load()) {
    slot.slot.address = at_distance<void>(slot.built_in);
    return {slot.slot.address, status::success};
  }
  const Lookup found = look_up(api, slot.slot, nullptr);
  if (found.address == nullptr && api.note_error != nullptr) api.note_error(found.error);
  return found;
}

const char* reason_in(const Api* api) {
  if (api != nullptr && api->handle != nullptr) return "the library lacks this function";
  const char* line = api != nullptr ? api->failure_line.load() : nullptr;
  return line != nullptr ? line : "softcu ran out of memory";
}

[[noreturn]] void end_program(const StandInLibrary& library, const StandInSlot& slot,
                              const char* reason) {
  constexpr int loader_error = 127;
  std::fflush(nullptr);
  for (const char* text : {"softcu: cannot call ", reinterpret_cast<const char*>(&slot + 1), " in ",
                           soname_of(library), ": ", reason, "\n"})
    os::write_to_stderr(text);
  std::_Exit(loader_error);
}

}  // namespace

extern "C" [[gnu::used]] Answer softcu_answer_first_call(StandInLibrary& library,
                                                         StandInSlot& slot) noexcept {
  Api* api = api_of(library);
  const Lookup found =
      api != nullptr ? look_up_stand_in(*api, slot) : Lookup{nullptr, library.absent};
  if (found.address != nullptr) return {found.address, 0};
  switch (slot.failure) {
    case Failure::status:
      return {nullptr, static_cast<std::intptr_t>(found.error)};
    case Failure::text:
      return {nullptr, reinterpret_cast<std::intptr_t>(reason_in(api))};
    case Failure::zero:
      return {nullptr, 0};
    case Failure::zeros:
      return {nullptr, reinterpret_cast<std::intptr_t>(zeros)};
    default:
      end_program(library, slot, reason_in(api));
  }
}

}  // namespace softcu::link

// softcu_first_call saves and restores every register that can carry an argument, around its call
// to softcu_answer_first_call. Arguments on the stack stay where they are.
asm(R"(
  .pushsection .text.softcu_first_call, "ax"
  .balign 16
  .globl softcu_first_call
  .hidden softcu_first_call
  .type softcu_first_call, %function
softcu_first_call:
  .cfi_startproc
)"
#ifdef __aarch64__
    R"(
  hint 34
  stp x29, x30, [sp, -224]!
  .cfi_def_cfa_offset 224
  .cfi_offset x29, -224
  .cfi_offset x30, -216
  mov x29, sp
  stp x0, x1, [sp, 16]; stp x2, x3, [sp, 32]; stp x4, x5, [sp, 48]; stp x6, x7, [sp, 64]
  str x8, [sp, 80]
  stp q0, q1, [sp, 96]; stp q2, q3, [sp, 128]; stp q4, q5, [sp, 160]; stp q6, q7, [sp, 192]
  mov x0, x10
  mov x1, x9
  bl softcu_answer_first_call
  mov x17, x0
  mov x9, x1
  ldp x0, x1, [sp, 16]; ldp x2, x3, [sp, 32]; ldp x4, x5, [sp, 48]; ldp x6, x7, [sp, 64]
  ldr x8, [sp, 80]
  ldp q0, q1, [sp, 96]; ldp q2, q3, [sp, 128]; ldp q4, q5, [sp, 160]; ldp q6, q7, [sp, 192]
  ldp x29, x30, [sp], 224
  .cfi_def_cfa_offset 0
  .cfi_restore x29
  .cfi_restore x30
  cbz x17, 1f
  br x17
1:
  mov x0, x9
  mov x1, 0
  movi v0.2d, 0
  ret
)"
#else
    R"(
  endbr64
  subq $184, %rsp
  .cfi_adjust_cfa_offset 184
  movups %xmm0, 0(%rsp); movups %xmm1, 16(%rsp); movups %xmm2, 32(%rsp); movups %xmm3, 48(%rsp)
  movups %xmm4, 64(%rsp); movups %xmm5, 80(%rsp); movups %xmm6, 96(%rsp); movups %xmm7, 112(%rsp)
  movq %rdi, 128(%rsp); movq %rsi, 136(%rsp); movq %rdx, 144(%rsp); movq %rcx, 152(%rsp)
  movq %r8, 160(%rsp); movq %r9, 168(%rsp); movq %rax, 176(%rsp)
  movq %r10, %rdi
  movq %r11, %rsi
  call softcu_answer_first_call
  movq %rax, %r11
  movq %rdx, %r10
  movups 0(%rsp), %xmm0; movups 16(%rsp), %xmm1; movups 32(%rsp), %xmm2; movups 48(%rsp), %xmm3
  movups 64(%rsp), %xmm4; movups 80(%rsp), %xmm5; movups 96(%rsp), %xmm6; movups 112(%rsp), %xmm7
  movq 128(%rsp), %rdi; movq 136(%rsp), %rsi; movq 144(%rsp), %rdx; movq 152(%rsp), %rcx
  movq 160(%rsp), %r8; movq 168(%rsp), %r9; movq 176(%rsp), %rax
  addq $184, %rsp
  .cfi_adjust_cfa_offset -184
  testq %r11, %r11
  jz 1f
  jmpq *%r11
1:
  movq %r10, %rax
  xorl %edx, %edx
  xorps %xmm0, %xmm0
  ret
)"
#endif
    R"(
  .cfi_endproc
  .size softcu_first_call, . - softcu_first_call
  .popsection
)");

#endif
