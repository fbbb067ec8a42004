// Reads a Windows program or DLL without loading it. It has the same methods as Elf. Names of DLLs
// are returned in lower case, since Windows ignores their case.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "base/version.hpp"
#include "binary/extent.hpp"
#include "binary/pe_format.hpp"
#include "binary/reader.hpp"

namespace softcu::binary {

struct VersionResource {
  base::Version file_version;  ///< Four numbers; empty if the file has no such resource
  std::string description;
};

class Pe {
 public:
  static constexpr std::size_t most_symbols = 500'000;  ///< The limit on imports
  static constexpr std::size_t most_entries = 4096;     ///< The limit on sections, and on DLLs
  static constexpr std::size_t longest_dll_name = 260;

  explicit Pe(const std::string& path);

  ReadError error() const { return reader_.error(); }
  /// Completes "the file ...", such as "is empty".
  const std::string& problem() const { return reader_.problem(); }

  bool is_shared_library() const { return (header_.flags & pe::flag_dll) != 0; }

  /// The name that the DLL was linked under. Windows itself identifies a DLL by its file name.
  const std::string& soname() const { return soname_; }

  /// The DLLs that the file cannot start without, and those that it loads on first use.
  const base::Strings& needed() const { return needed_; }
  const base::Strings& delay_loaded() const { return delay_loaded_; }

  /// The file's own folder. Like an RPATH, it is searched before PATH, and for indirect
  /// dependencies too.
  const base::Strings& search_path() const { return search_path_; }
  static bool search_path_is_rpath() { return true; }
  static std::string search_path_as_written() { return "$ORIGIN"; }
  static bool skips_default_folders() { return false; }

  /// Only ELF files have notes.
  static base::Strings notes(std::string_view /*owner*/) { return {}; }

  bool exports(std::string_view name);

  /// The imported symbols, including delay-loaded ones, but not those imported by ordinal.
  std::vector<Import> imports();

  /// Windows has no symbol versions.
  static std::vector<Import> needed_versions() { return {}; }
  static base::Strings defined_versions() { return {}; }

  /// Where its string constants lie.
  std::vector<Extent> constant_data() const { return sections_named(".rdata"); }

  /// Where its GPU kernels lie. A section's name is cut after eight letters.
  std::vector<Extent> kernel_data() const { return sections_named(".nv_fatb"); }

  /// Windows links against import libraries, so NVIDIA ships no stubs for it.
  static bool is_stub() { return false; }

  VersionResource version();

 private:
  std::vector<Extent> sections_named(std::string_view start) const;
  bool read_headers();
  bool read_sections(std::uint64_t offset);
  void read_libraries();
  void add_library(std::uint32_t name, std::uint32_t symbols, base::Strings& list);
  std::string dll_name(std::uint32_t address);
  std::uint32_t table(pe::Table which);
  std::uint64_t offset_of(std::uint64_t address);
  pe::Span version_span();

  template <class Value>
  Value at(std::uint64_t address) {
    return reader_.read<Value>(offset_of(address));
  }

  Reader reader_;
  pe::Header header_{};
  std::uint64_t tables_ = 0;
  std::uint64_t table_count_ = 0;
  std::vector<pe::Section> sections_;
  pe::Exports exports_{};
  std::string soname_;
  base::Strings needed_;
  base::Strings delay_loaded_;
  base::Strings search_path_;

  /// Each imported DLL, with the address of its list of symbols.
  std::vector<std::pair<std::string, std::uint32_t>> symbol_lists_;
};

}  // namespace softcu::binary
