// Writes an ELF object file inside a static library, so that a link needs no assembler.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace softcu::build {

template <class Value>
std::string bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// An object file for this machine's processor. All its symbols are hidden. Those that it defines
/// are weak, so that a program's own definition wins, as it would over a shared library's.
class ObjectFile {
 public:
  enum Section : std::uint8_t { code = 1, data, note };

  /// Appends bytes at the next multiple of `alignment`, and returns their offset.
  std::uint64_t append(Section section, std::string_view bytes, std::size_t alignment);

  void define_function(std::string_view name, std::uint64_t offset, std::uint64_t size);

  // These give a symbol's number, for `relocate`.
  std::uint32_t import(std::string_view name);
  static std::uint32_t start_of(Section section) { return section; }

  void relocate(Section section, std::uint64_t offset, std::uint32_t type, std::uint32_t symbol,
                std::int64_t addend);

  /// A static library whose only member is this object.
  std::string as_archive() const;

 private:
  std::uint32_t add_symbol(std::string_view name, std::uint8_t binding_and_type, Section section,
                           std::uint64_t offset, std::uint64_t size);
  std::string as_object() const;

  std::string contents_[note + 1];
  std::string relocations_[note + 1];
  std::string symbols_;
  std::string names_{'\0'};
  std::string defined_names_;
  std::uint32_t defined_count_ = 0;
};

}  // namespace softcu::build
