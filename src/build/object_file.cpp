#include "build/object_file.hpp"

#include "base/text.hpp"
#include "binary/elf_format.hpp"
#include "os/platform.hpp"

namespace softcu::build {
namespace {

namespace elf = binary::elf;
using base::cat;

// The numbers are those of the ELF specification.
enum SectionType : std::uint8_t {
  program_bits = 1,
  symbol_table,
  string_table,
  relocations,
  notes = 7
};
enum SectionFlag : std::uint8_t { writable = 1, allocated = 2, executable = 4, has_target = 0x40 };
enum SymbolKind : std::uint8_t {
  local_section = 0x03,
  global_untyped = 0x10,
  weak_function = 0x22
};
constexpr std::uint8_t hidden = 2;
constexpr std::uint16_t type_relocatable = 1;

constexpr std::uint32_t local_symbol_count = ObjectFile::note + 1;
constexpr std::uint32_t symbols_section = 4;
constexpr std::uint32_t names_section = 5;

void pad(std::string& bytes, std::size_t alignment) {
  bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
}

std::string big_endian(std::size_t number) {
  const std::string bytes = bytes_of(static_cast<std::uint32_t>(number));
  return {bytes.rbegin(), bytes.rend()};
}

/// The date, the owner and the group are 0, so that equal inputs give equal bytes.
std::string archive_member(std::string_view name, std::string bytes) {
  pad(bytes, 2);
  using base::padded;
  return cat(padded(name, 16), padded("0", 12), padded("0", 6), padded("0", 6), padded("644", 8),
             padded(base::decimal(bytes.size()), 10), "`\n", bytes);
}

}  // namespace

std::uint64_t ObjectFile::append(Section section, std::string_view bytes, std::size_t alignment) {
  pad(contents_[section], alignment);
  contents_[section] += bytes;
  return contents_[section].size() - bytes.size();
}

std::uint32_t ObjectFile::add_symbol(std::string_view name, std::uint8_t binding_and_type,
                                     Section section, std::uint64_t offset, std::uint64_t size) {
  const auto number = static_cast<std::uint32_t>(symbols_.size() / sizeof(elf::Symbol));
  symbols_ += bytes_of(elf::Symbol{static_cast<std::uint32_t>(names_.size()), binding_and_type,
                                   hidden, section, offset, size});
  names_.append(name).push_back('\0');
  return local_symbol_count + number;
}

void ObjectFile::define_function(std::string_view name, std::uint64_t offset, std::uint64_t size) {
  add_symbol(name, weak_function, code, offset, size);
  defined_names_.append(name).push_back('\0');
  ++defined_count_;
}

std::uint32_t ObjectFile::import(std::string_view name) {
  return add_symbol(name, global_untyped, {}, 0, 0);
}

void ObjectFile::relocate(Section section, std::uint64_t offset, std::uint32_t type,
                          std::uint32_t symbol, std::int64_t addend) {
  relocations_[section] += bytes_of(elf::Relocation{offset, type, symbol, addend});
}

std::string ObjectFile::as_object() const {
  std::string symbols = bytes_of(elf::Symbol{});
  for (const Section section : {code, data, note})
    symbols += bytes_of(elf::Symbol{0, local_section, 0, section, 0, 0});
  symbols += symbols_;

  std::string file(sizeof(elf::Header), '\0');
  std::string titles(1, '\0');
  std::vector<elf::Section> sections(1);
  const auto add = [&](std::string_view title, SectionType type, unsigned flags,
                       const std::string& bytes, std::size_t alignment) -> elf::Section& {
    const auto name = static_cast<std::uint32_t>(titles.size());
    titles.append(title).push_back('\0');
    pad(file, alignment);
    sections.push_back({name, type, flags, 0, file.size(), bytes.size(), 0, 0, alignment, 0});
    file += bytes;
    return sections.back();
  };
  const auto add_table = [&](std::string_view title, SectionType type, const std::string& bytes,
                             std::uint32_t link, std::uint32_t info) {
    static_assert(sizeof(elf::Symbol) == sizeof(elf::Relocation));
    elf::Section& table = add(title, type, type == relocations ? has_target : 0, bytes, 8);
    table.link = link;
    table.info = info;
    table.entry_size = sizeof(elf::Symbol);
  };
  add(".text", program_bits, allocated | executable, contents_[code], 32);
  add(".data", program_bits, allocated | writable, contents_[data], 8);
  add(".note.dlopen", notes, allocated, contents_[note], 4);
  add_table(".symtab", symbol_table, symbols, names_section, local_symbol_count);
  add(".strtab", string_table, 0, names_, 1);
  add_table(".rela.text", relocations, relocations_[code], symbols_section, code);
  add_table(".rela.data", relocations, relocations_[data], symbols_section, data);
  // Without this empty section, the linker would make the program's stack executable.
  add(".note.GNU-stack", program_bits, 0, "", 1);
  add(".shstrtab", string_table, 0, titles, 1);  // `add` puts the title in before it copies them.

  pad(file, 8);
  const auto count = static_cast<std::uint16_t>(sections.size());
  const elf::Header header = {elf::magic,
                              elf::class_64,
                              elf::little_endian,
                              {1},
                              type_relocatable,
                              os::elf_machine,
                              1,
                              0,
                              0,
                              file.size(),
                              0,
                              sizeof(elf::Header),
                              0,
                              0,
                              sizeof(elf::Section),
                              count,
                              static_cast<std::uint16_t>(count - 1)};
  file.replace(0, sizeof header, bytes_of(header));
  for (const elf::Section& section : sections) file += bytes_of(section);
  return file;
}

std::string ObjectFile::as_archive() const {
  constexpr std::string_view magic = "!<arch>\n";
  const auto index_with = [&](std::size_t member_offset) {
    std::string index = big_endian(defined_count_);
    for (std::uint32_t each = 0; each < defined_count_; ++each) index += big_endian(member_offset);
    return archive_member("/", index + defined_names_);
  };
  return cat(magic, index_with(magic.size() + index_with(0).size()),
             archive_member("stand_ins.o/", as_object()));
}

}  // namespace softcu::build
