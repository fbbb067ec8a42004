// Reads an ELF file without loading it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "binary/elf_format.hpp"
#include "binary/extent.hpp"
#include "binary/reader.hpp"

namespace softcu::binary {

class Elf {
 public:
  static constexpr std::uint32_t most_symbols = 2'000'000;
  /// The limit on segments, dynamic entries and symbol versions.
  static constexpr std::size_t most_entries = 4096;

  explicit Elf(const std::string& path);

  ReadError error() const { return reader_.error(); }
  /// Completes "the file ...", such as "is empty".
  const std::string& problem() const { return reader_.problem(); }

  bool is_shared_library() const { return header_.type == elf::type_shared && !is_program_; }
  const std::string& soname() const { return soname_; }
  const base::Strings& needed() const { return needed_; }

  /// Always empty, since ELF has nothing like Windows' delay-loaded DLLs.
  static base::Strings delay_loaded() { return {}; }

  /// The RUNPATH or RPATH, with $ORIGIN expanded. The dynamic loader searches an RPATH before
  /// LD_LIBRARY_PATH, and a RUNPATH after it.
  const base::Strings& search_path() const { return search_path_; }
  bool search_path_is_rpath() const { return is_rpath_; }
  const std::string& search_path_as_written() const { return search_path_text_; }
  bool skips_default_folders() const { return skips_default_folders_; }

  bool exports(std::string_view name);

  /// The functions that the file exports. A name appears once for each of its symbol versions.
  base::Strings exported_functions();
  base::Strings exported_variables();

  /// The names of all global symbols that the file exports or imports.
  base::Strings dynamic_symbols();

  /// The symbols that the file imports, except weak ones, which may stay undefined.
  std::vector<Import> imports();

  /// The symbol versions that the file requires of its libraries, such as GLIBC_2.34 of libc.so.6.
  std::vector<Import> needed_versions();
  base::Strings defined_versions();

  /// The contents of the notes that have this owner, each up to its first zero byte.
  base::Strings notes(std::string_view owner);

  /// Where the file's string constants lie. This leaves out code and GPU kernels, which are most of
  /// a large file.
  std::vector<Extent> constant_data();

  /// Where its GPU kernels lie, for read_fat_binaries.
  std::vector<Extent> kernel_data();

  /// Whether the file is a stub, like the libraries that NVIDIA ships only for linking. A stub has
  /// too little code for its exported functions to do anything.
  bool is_stub();

 private:
  bool read_header();
  bool read_segments();
  void read_dynamic(const std::string& path);
  std::uint64_t offset_of(std::uint64_t address);

  elf::Symbol symbol(std::uint32_t index);
  std::uint32_t symbol_count();
  base::Strings names_of_symbols(std::uint32_t count, bool (*is_wanted)(const elf::Symbol&));
  std::uint64_t code_size();
  std::uint32_t end_of_imports();
  std::vector<elf::Section> sections();

  /// The sections whose names begin with `start`; nothing if the file has no section names.
  std::optional<std::vector<Extent>> sections_named(std::string_view start);

  struct VersionUse {
    elf::NeededVersion version;
    std::uint32_t library;  ///< The offset of the library's name in the string table
  };
  std::vector<VersionUse> version_uses();
  base::Strings libraries_by_version_index();

  Reader reader_;
  elf::Header header_{};
  std::vector<elf::Segment> segments_;
  std::vector<elf::Segment> note_segments_;
  std::string soname_;
  base::Strings needed_;
  base::Strings search_path_;
  std::string search_path_text_;
  bool is_rpath_ = false;
  bool skips_default_folders_ = false;
  bool is_program_ = false;

  // The file offsets of the dynamic tables; 0 for a table that the file lacks.
  std::uint64_t strings_ = 0;
  std::uint64_t symbols_ = 0;
  std::uint64_t hash_ = 0;
  std::uint64_t gnu_hash_ = 0;
  std::uint64_t symbol_versions_ = 0;
  std::uint64_t version_needs_ = 0;
  std::uint64_t version_definitions_ = 0;

  // In these two, `offset` is still a virtual address. It is converted only on use, since most
  // callers never read relocations.
  Extent relocations_;
  Extent call_relocations_;
};

}  // namespace softcu::binary
