// Stand-ins: entry points for functions whose prototypes softcu does not have.
//
// A stand-in is a few instructions that jump through a slot and touch no argument. While the slot
// is empty they go to softcu_first_call instead, which saves the argument registers, has the slot
// filled, and then jumps or returns a failure. There are two writers of the records below: the
// assembler macros here, for tables with JUMP rows, and build/stand_in_object.cpp, at link time.
// Only ELF has them.
#pragma once

#include "link/api.hpp"

namespace softcu::link {

/// What a call gives when its library cannot serve it.
enum class Failure : std::int32_t {
  status,
  text,   ///< The reason
  zero,   ///< Or a null pointer
  zeros,  ///< A pointer to zeros
  fatal,  ///< No value is known to be safe, so the program ends as the loader would have ended it
};

// These hold distances in place of pointers, so that a program's start need not relocate them.

/// The function's name follows it.
struct StandInSlot {
  std::int32_t built_in;  ///< From this field to the built-in runtime's function; 0 if it has none
  Failure failure;
  Slot slot;
};

/// The soname follows it. A library with a table needs only `api_of`.
struct StandInLibrary {
  std::atomic<Api*> api;
  std::int32_t api_of;  ///< From this field to the table's softcu_api_of_NAME; 0 without a table
  std::int32_t cuda_major;  ///< The one to prefer; 0 if it is not known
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

/// Once in a file, for its library.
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
