// Stand-ins: entry points for functions whose prototypes softcu does not have.
//
// An ordinary entry point is a C++ function, which needs the prototype to pass its arguments on. A
// stand-in needs none: it is a few instructions that jump through a slot and touch no argument.
// While the slot is empty, they jump to softcu_first_call instead. That routine saves the argument
// registers, loads the library and fills the slot. It then restores the registers and jumps to the
// function, or returns a failure value to the caller.
//
// Two places write the records below, and must agree on their layout: the assembler macros here,
// for tables with JUMP rows, and build/stand_in_object.cpp, at link time. Stand-ins exist only on
// ELF platforms.
#pragma once

#include "link/api.hpp"

namespace softcu::link {

/// What a stand-in returns when its library or its function is missing.
enum class Failure : std::int32_t {
  status,
  text,   ///< A string that gives the reason
  zero,   ///< Zero, or a null pointer
  zeros,  ///< A pointer to zeros
  fatal,  ///< No value is known to be safe, so the program exits with 127, as for a loader error
};

// These records hold relative offsets instead of pointers, so they need no relocation at start-up.

/// One function's record. The function's name follows it in memory.
struct StandInSlot {
  std::int32_t built_in;  ///< Offset from this field to the built-in runtime's function, or 0
  Failure failure;
  Slot slot;
};

/// One library's record. The soname follows it in memory. A library with a table needs only
/// `api_of`.
struct StandInLibrary {
  std::atomic<Api*> api;
  std::int32_t api_of;      ///< Offset from this field to the table's softcu_api_of_NAME, or 0
  std::int32_t cuda_major;  ///< The CUDA major to prefer; 0 if it is not known
  status absent;
  std::int32_t padding;
};

static_assert(sizeof(StandInSlot) == 24 && sizeof(StandInLibrary) == 24, "the macros lay them out");

}  // namespace softcu::link

// softcu_first_call takes the slot in r11 and the library in r10. On Arm it takes them in x9 and
// x10, since the linker's veneers may overwrite x16 and x17.
#ifdef __aarch64__
#define SOFTCU_JUMP_THROUGH_SLOT                                                 \
  "hint 34; adrp x9, 1f; add x9, x9, :lo12:1f; add x16, x9, 8; ldar x17, [x16];" \
  "cbz x17, 2f; br x17; 2: b .Lsoftcu_unbound;"
#define SOFTCU_JUMP_TO_FIRST_CALL "adrp x10, 1f; add x10, x10, :lo12:1f; b softcu_first_call;"
#else
#define SOFTCU_JUMP_THROUGH_SLOT                                                             \
  "endbr64; leaq 1f(%rip), %r11; movq 8(%r11), %r10; testq %r10, %r10; jz .Lsoftcu_unbound;" \
  "jmpq *%r10;"
#define SOFTCU_JUMP_TO_FIRST_CALL "leaq 1f(%rip), %r10; jmp softcu_first_call;"
#endif

/// Emits the library's record, and the jump that its stand-ins share. Use it once in a file.
#define SOFTCU_STAND_IN_LIBRARY(api_of)                                                           \
  ".pushsection .text.stand_ins, \"ax\"; .balign 16; .Lsoftcu_unbound:" SOFTCU_JUMP_TO_FIRST_CALL \
  ".section .data.stand_ins, \"aw\"; .balign 8; 1: .quad 0; .long " api_of                        \
  " - ., 0, 0, 0;"                                                                                \
  ".popsection\n"

#define SOFTCU_FAILURE_status \
  "0"                            // NOLINT(readability-identifier-naming): the tables spell them so.
#define SOFTCU_FAILURE_text "1"  // NOLINT(readability-identifier-naming)
#define SOFTCU_FAILURE_zero "2"  // NOLINT(readability-identifier-naming)
#define SOFTCU_FAILURE_zeros "3"  // NOLINT(readability-identifier-naming)

#define SOFTCU_STAND_IN(name, failure)                                                       \
  ".pushsection .text.stand_ins, \"ax\"; .balign 32; .globl " name "; .hidden " name         \
  ";"                                                                                        \
  ".type " name ", %function;" name ":" SOFTCU_JUMP_THROUGH_SLOT ".size " name ", . - " name \
  ";"                                                                                        \
  ".section .data.stand_ins, \"aw\"; .balign 8; 1: .long 0, " SOFTCU_FAILURE_##failure       \
      ";"                                                                                    \
      ".quad 0; .long 0, 0x7fffffff; .asciz \"" name "\"; .popsection\n"
