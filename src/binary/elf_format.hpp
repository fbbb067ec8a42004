// The parts of the 64-bit ELF format that softcu reads. <elf.h> is not on every platform.
#pragma once

#include <array>
#include <cstdint>

namespace softcu::binary::elf {

constexpr std::uint32_t magic = 0x464c457f;

struct Header {
  std::uint32_t magic;
  std::uint8_t word_class;
  std::uint8_t byte_order;
  std::array<std::uint8_t, 10> identification;
  std::uint16_t type;
  std::uint16_t machine;
  std::uint32_t version;
  std::uint64_t entry;
  std::uint64_t segments_offset;
  std::uint64_t sections_offset;
  std::uint32_t flags;
  std::uint16_t header_size;
  std::uint16_t segment_size;
  std::uint16_t segment_count;
  std::uint16_t section_size;
  std::uint16_t section_count;
  std::uint16_t section_names;
};
constexpr std::uint8_t class_64 = 2;
constexpr std::uint8_t little_endian = 1;
constexpr std::uint16_t type_shared = 3;

struct Segment {
  std::uint32_t type;
  std::uint32_t flags;
  std::uint64_t offset;
  std::uint64_t address;
  std::uint64_t physical_address;
  std::uint64_t file_size;
  std::uint64_t memory_size;
  std::uint64_t alignment;
};
constexpr std::uint32_t segment_load = 1;
constexpr std::uint32_t segment_dynamic = 2;
constexpr std::uint32_t segment_note = 4;
constexpr std::uint32_t segment_executable = 1;
constexpr std::uint32_t segment_writable = 2;

struct Section {
  std::uint32_t name;
  std::uint32_t type;
  std::uint64_t flags;
  std::uint64_t address;
  std::uint64_t offset;
  std::uint64_t size;
  std::uint32_t link;
  std::uint32_t info;
  std::uint64_t alignment;
  std::uint64_t entry_size;
};
constexpr std::uint64_t section_executable = 4;

enum Tag : std::uint64_t {
  tag_end = 0,
  tag_needed = 1,
  tag_call_relocations_size = 2,
  tag_hash = 4,
  tag_strings = 5,
  tag_symbols = 6,
  tag_relocations = 7,
  tag_relocations_size = 8,
  tag_soname = 14,
  tag_rpath = 15,
  tag_call_relocations = 23,
  tag_runpath = 29,
  tag_gnu_hash = 0x6ffffef5,
  tag_symbol_versions = 0x6ffffff0,
  tag_flags_1 = 0x6ffffffb,
  tag_version_definitions = 0x6ffffffc,
  tag_version_needs = 0x6ffffffe,
};

struct Dynamic {
  std::uint64_t tag;
  std::uint64_t value;
};
constexpr std::uint64_t flag_program = 0x08000000;
constexpr std::uint64_t flag_no_default_folders = 0x800;

struct Relocation {
  std::uint64_t address;
  std::uint32_t type;
  std::uint32_t symbol;
  std::int64_t addend;
};

struct Symbol {
  std::uint32_t name;
  std::uint8_t binding_and_type;
  std::uint8_t visibility;
  std::uint16_t section;  ///< 0 if it is imported
  std::uint64_t address;
  std::uint64_t size;

  bool is_local() const { return binding_and_type >> 4U == 0; }
  bool is_global() const { return binding_and_type >> 4U == 1; }
  bool is_function() const { return (binding_and_type & 0xfU) == 2; }

  /// True for an ordinary variable (STT_OBJECT) and for a thread-local one (STT_TLS).
  bool is_variable() const {
    return (binding_and_type & 0xfU) == 1 || (binding_and_type & 0xfU) == 6;
  }

  /// True for a function, and for an indirect one (STT_GNU_IFUNC), which is resolved at load time.
  bool is_callable() const { return is_function() || (binding_and_type & 0xfU) == 10; }
};

struct GnuHash {
  std::uint32_t bucket_count;
  std::uint32_t first_symbol;
  std::uint32_t filter_words;
  std::uint32_t filter_shift;
};

struct VersionNeed {
  std::uint16_t revision;
  std::uint16_t count;
  std::uint32_t file;
  std::uint32_t first_version;
  std::uint32_t next;
};

struct NeededVersion {
  std::uint32_t hash;
  std::uint16_t flags;
  std::uint16_t index;
  std::uint32_t name;
  std::uint32_t next;
};
constexpr std::uint16_t version_weak = 2;

struct VersionDefinition {
  std::uint16_t revision;
  std::uint16_t flags;
  std::uint16_t index;
  std::uint16_t name_count;
  std::uint32_t hash;
  std::uint32_t first_name;  ///< From this entry to the word that holds the name's string offset
  std::uint32_t next;
};

}  // namespace softcu::binary::elf
