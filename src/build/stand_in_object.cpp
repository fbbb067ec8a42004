#include "build/stand_in_object.hpp"

#include "base/quoting.hpp"
#include "build/object_file.hpp"
#include "catalog/stand_ins.hpp"
#include "link/dlopen_note.hpp"
#include "link/stand_in.hpp"
#include "os/platform.hpp"

namespace softcu::build {
namespace {

using base::cat;
using link::Failure;

constexpr std::size_t code_size = 32;

/// The relocation for a distance in 32 bits: R_AARCH64_PREL32 or R_X86_64_PC32.
constexpr std::uint32_t distance = os::is_arm ? 261 : 2;

/// Decides what a stand-in returns when the library is absent. There is no prototype, so the name
/// must tell whether the function returns a pointer, for which a status would be a wild address.
Failure failure_of(std::string_view function, const StandIns& stand_ins) {
  if (!stand_ins.absent) return Failure::fatal;
  for (const std::string_view start : catalog::pointer_makers) {
    if (base::starts_with(function, start)) return Failure::zero;
  }
  // If such a function returns a status after all, the text's address still reads as a failure.
  const bool gives_text = base::has_text(function, "String") || base::ends_with(function, "Name") ||
                          base::ends_with(function, "LastError");
  return gives_text ? Failure::text : Failure::status;
}

/// The machine code is that of the macros in link/stand_in.hpp.
class Writer {
 public:
  explicit Writer(const StandIns& stand_ins) : stand_ins_(stand_ins) {}

  std::string write() {
    add_jump_to_first_call(add_library());
    object_.define_function(anchor_of(stand_ins_), 0, 0);
    for (const std::string& name : stand_ins_.tabled) object_.define_function(name, 0, 0);
    for (const std::string& name : stand_ins_.functions) {
      object_.define_function(cat(stand_ins_.is_built_in ? "__wrap_" : "", name),
                              add_jump_through(add_slot(name)), code_size);
    }
    if (stand_ins_.api.empty()) add_note();
    return object_.as_archive();
  }

 private:
  template <class Record>
  std::uint64_t add_record(const Record& record, const std::string& name) {
    return object_.append(ObjectFile::data, bytes_of(record) + name + '\0', alignof(Record));
  }

  std::uint64_t add_library() {
    const link::StandInLibrary record{
        {}, 0, stand_ins_.cuda_major, bind::status{stand_ins_.absent.value_or(0)}, 0};
    const std::uint64_t at = add_record(record, stand_ins_.soname);
    if (!stand_ins_.api.empty()) {
      object_.relocate(ObjectFile::data, at + offsetof(link::StandInLibrary, api_of), distance,
                       object_.import(cat("softcu_api_of_", stand_ins_.api)), 0);
    }
    return at;
  }

  std::uint64_t add_slot(const std::string& name) {
    const link::StandInSlot record{0, failure_of(name, stand_ins_), {{}, stand_ins_.majors}};
    const std::uint64_t at = add_record(record, name);
    if (stand_ins_.is_built_in)
      object_.relocate(ObjectFile::data, at, distance, object_.import(cat("__real_", name)), 0);
    return at;
  }

  std::uint64_t add_code(const std::string& bytes) {
    return object_.append(ObjectFile::code, bytes + std::string(code_size - bytes.size(), '\0'),
                          code_size);
  }

  /// Makes the instructions at `at` load the address of a record: adrp and add, or lea.
  void load_address(std::uint64_t at, std::uint64_t record) {
    constexpr std::uint32_t page = 275;         // R_AARCH64_ADR_PREL_PG_HI21
    constexpr std::uint32_t within_page = 277;  // R_AARCH64_ADD_ABS_LO12_NC
    const std::uint32_t data = ObjectFile::start_of(ObjectFile::data);
    const auto offset = static_cast<std::int64_t>(record);
    if constexpr (os::is_arm) {
      object_.relocate(ObjectFile::code, at, page, data, offset);
      object_.relocate(ObjectFile::code, at + 4, within_page, data, offset);
    } else {
      object_.relocate(ObjectFile::code, at + 3, distance, data, offset - 4);
    }
  }

  /// This code is added first, so every stand-in can reach it by jumping to offset 0.
  void add_jump_to_first_call(std::uint64_t library) {
    const std::uint32_t first_call = object_.import("softcu_first_call");
    if constexpr (os::is_arm) {
      constexpr std::uint32_t jump = 282;  // R_AARCH64_JUMP26
      // adrp x10; add x10; b
      add_code(bytes_of(std::array<std::uint32_t, 3>{0x9000000a, 0x9100014a, 0x14000000}));
      object_.relocate(ObjectFile::code, 8, jump, first_call, 0);
    } else {
      // lea r10; jmp
      add_code(bytes_of(std::array<std::uint8_t, 12>{0x4c, 0x8d, 0x15, 0, 0, 0, 0, 0xe9}));
      object_.relocate(ObjectFile::code, 8, distance, first_call, -4);
    }
    load_address(0, library);
  }

  std::uint64_t add_jump_through(std::uint64_t slot) {
    const std::uint32_t at = ++count_ * std::uint32_t{code_size};
    if constexpr (os::is_arm) {
      const std::uint32_t back = (0 - (at + 28)) / 4 & 0x3ffffffU;
      add_code(bytes_of(std::array<std::uint32_t, 8>{0xd503245f,  // bti c
                                                     0x90000009,  // adrp x9, slot
                                                     0x91000129,  // add x9, x9, slot
                                                     0x91002130,  // add x16, x9, 8
                                                     0xc8dffe11,  // ldar x17, [x16]
                                                     0xb4000051,  // cbz x17, past the next
                                                     0xd61f0220,  // br x17
                                                     0x14000000U | back}));  // b offset 0
    } else {
      constexpr std::array<std::uint8_t, 20> start = {0xf3, 0x0f, 0x1e, 0xfa,  // endbr64
                                                      0x4c, 0x8d, 0x1d, 0,
                                                      0,    0,    0,           // lea r11, slot
                                                      0x4d, 0x8b, 0x53, 0x08,  // mov r10, [r11 + 8]
                                                      0x4d, 0x85, 0xd2,        // test r10, r10
                                                      0x0f, 0x84};             // jz offset 0
      add_code(cat(bytes_of(start), bytes_of(0 - (at + 24)), "\x41\xff\xe2"));  // jmp r10
    }
    load_address(at + 4, slot);
    return at;
  }

  void add_note() {
    const std::string text =
        cat(link::dlopen_text_start, base::json_string(stand_ins_.soname), link::dlopen_text_end) +
        '\0';
    const std::array<std::uint32_t, 3> head = {4, static_cast<std::uint32_t>(text.size()),
                                               link::dlopen_note_type};
    object_.append(ObjectFile::note, bytes_of(head) + "FDO" + '\0' + text, 4);
    object_.append(ObjectFile::note, "", 4);
  }

  const StandIns& stand_ins_;
  ObjectFile object_;
  std::uint32_t count_ = 0;
};

}  // namespace

std::string anchor_of(const StandIns& stand_ins) {
  return cat("softcu_stand_ins_for_", stand_ins.soname);
}

std::string archive_of(const StandIns& stand_ins) { return Writer(stand_ins).write(); }

}  // namespace softcu::build
