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
  static constexpr std::size_t most_entries = 4096;  ///< Of segments, dynamic entries and versions

  explicit Elf(const std::string& path);

  ReadError error() const { return reader_.error(); }
  /// Completes "the file ...", such as "is empty".
  const std::string& problem() const { return reader_.problem(); }

  bool is_shared_library() const { return header_.type == elf::type_shared && !is_program_; }
  const std::string& soname() const { return soname_; }
  const base::Strings& needed() const { return needed_; }

  /// ELF has no libraries that are loaded at their first call.
  static base::Strings delay_loaded() { return {}; }

  /// With $ORIGIN expanded. The linker searches an RPATH before LD_LIBRARY_PATH, a RUNPATH after.
  const base::Strings& search_path() const { return search_path_; }
  bool search_path_is_rpath() const { return is_rpath_; }
  const std::string& search_path_as_written() const { return search_path_text_; }
  bool skips_default_folders() const { return skips_default_folders_; }

  bool exports(std::string_view name);

  /// The functions that it defines for others. A name stands once for each of its versions.
  base::Strings exported_functions();
  base::Strings exported_variables();

  /// The names of all that it exports or imports.
  base::Strings dynamic_symbols();

  /// Without the weak ones, which may stay undefined.
  std::vector<Import> imports();

  /// The symbol versions that a library must define, such as GLIBC_2.34 from libc.so.6.
  std::vector<Import> needed_versions();
  base::Strings defined_versions();

  /// The contents of the notes that have this owner, each up to its first zero byte.
  base::Strings notes(std::string_view owner);

  /// Where its string constants lie. That leaves out code and GPU kernels, most of a large file.
  std::vector<Extent> constant_data();

  /// Where its GPU kernels lie, for read_fat_binaries.
  std::vector<Extent> kernel_data();

  /// Whether it has too little code for its exports to do anything, like the libraries that NVIDIA
  /// ships only for linking.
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

  /// Nothing if the sections have no names.
  std::optional<std::vector<Extent>> sections_named(std::string_view start);

  struct VersionUse {
    elf::NeededVersion version;
    std::uint32_t library;  ///< The offset of its name among the strings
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

  // Where the tables lie in the file; 0 for those that it lacks.
  std::uint64_t strings_ = 0;
  std::uint64_t symbols_ = 0;
  std::uint64_t hash_ = 0;
  std::uint64_t gnu_hash_ = 0;
  std::uint64_t symbol_versions_ = 0;
  std::uint64_t version_needs_ = 0;
  std::uint64_t version_definitions_ = 0;

  // These hold an address, not an offset, since most callers never need them.
  Extent relocations_;
  Extent call_relocations_;
};

}  // namespace softcu::binary
