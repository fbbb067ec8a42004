// The parts of the 64-bit PE format that softcu reads, as Microsoft's specification gives them.
#pragma once

#include <array>
#include <cstdint>

namespace softcu::binary::pe {

constexpr std::uint16_t dos_magic = 0x5a4d;
constexpr std::uint32_t header_pointer = 0x3c;
constexpr std::uint32_t signature = 0x4550;
constexpr std::uint16_t magic_64 = 0x20b;
constexpr std::uint16_t flag_dll = 0x2000;
constexpr std::uint64_t import_by_number = std::uint64_t{1} << 63U;
constexpr std::uint32_t resource_is_folder = 1U << 31U;
constexpr std::uint32_t resource_version = 16;
constexpr std::uint32_t version_signature = 0xfeef04bd;

enum Table : std::uint32_t { exports = 0, imports = 1, resources = 2, delay_imports = 13 };

struct Header {
  std::uint32_t signature;
  std::uint16_t machine;
  std::uint16_t section_count;
  std::array<std::uint32_t, 3> unused;
  std::uint16_t optional_header_size;
  std::uint16_t flags;
};

/// Addresses in a PE file are relative to where the file is loaded.
struct Span {
  std::uint32_t address;
  std::uint32_t size;
};

/// A Span for each table follows it.
struct OptionalHeader {
  std::uint16_t magic;
  std::array<std::uint16_t, 53> unused;
  std::uint32_t table_count;
};

struct Section {
  std::array<char, 8> name;
  std::uint32_t memory_size;
  std::uint32_t address;
  std::uint32_t file_size;
  std::uint32_t offset;
  std::array<std::uint32_t, 4> unused;
};

struct Exports {
  std::array<std::uint32_t, 3> unused;
  std::uint32_t own_name;
  std::uint32_t first_number;
  std::uint32_t function_count;
  std::uint32_t name_count;
  std::uint32_t functions;
  std::uint32_t names;  ///< Sorted
  std::uint32_t numbers;
};

struct Imports {
  std::uint32_t names;  ///< Some linkers leave this 0, and keep the names only in the slots
  std::array<std::uint32_t, 2> unused;
  std::uint32_t library;
  std::uint32_t slots;
};

struct DelayImports {
  std::uint32_t attributes;
  std::uint32_t library;
  std::uint32_t handle;
  std::uint32_t slots;
  std::uint32_t names;
  std::array<std::uint32_t, 3> unused;
};

/// Its entries follow it, those with names first.
struct ResourceFolder {
  std::array<std::uint32_t, 3> unused;
  std::uint16_t named_count;
  std::uint16_t numbered_count;
};

struct ResourceEntry {
  std::uint32_t number;
  std::uint32_t offset;  ///< From the start of the resources
};

/// The start of a version resource. Its texts follow.
struct VersionHead {
  std::array<std::uint16_t, 20> size_and_key;
  std::uint32_t signature;
  std::uint32_t format;
  std::uint16_t minor;
  std::uint16_t major;
  std::uint16_t revision;
  std::uint16_t build;
};

static_assert(sizeof(Header) == 24 && sizeof(OptionalHeader) == 112 && sizeof(Section) == 40);

}  // namespace softcu::binary::pe
