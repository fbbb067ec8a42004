#include "support/elf_writer.hpp"

#include <elf.h>

#include <cstring>

#include "os/platform.hpp"

namespace softcu::testing {
namespace {

template <class Value>
std::size_t append(std::string& bytes, const std::vector<Value>& values) {
  bytes.resize((bytes.size() + alignof(Value) - 1) / alignof(Value) * alignof(Value));
  const std::size_t start = bytes.size();
  bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value));
  return start;
}

std::uint32_t add_string(std::vector<char>& strings, const std::string& text) {
  const auto start = static_cast<std::uint32_t>(strings.size());
  strings.insert(strings.end(), text.c_str(), text.c_str() + text.size() + 1);
  return start;
}

Elf64_Ehdr header_for(const ElfSpec& spec, std::size_t sections) {
  Elf64_Ehdr header{};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_ident[EI_CLASS] = ELFCLASS64;
  header.e_ident[EI_DATA] = ELFDATA2LSB;
  header.e_type = ET_DYN;
  header.e_machine = spec.foreign ? EM_PPC64 : os::elf_machine;
  header.e_phoff = sizeof header;
  header.e_phentsize = sizeof(Elf64_Phdr);
  header.e_phnum = 3;
  header.e_shoff = sections;
  header.e_shentsize = sizeof(Elf64_Shdr);
  header.e_shnum = 1;
  return header;
}

/// Gives where the note starts. There is none for an empty text.
std::size_t append_note(std::string& bytes, const std::string& owner, const std::string& text) {
  if (text.empty()) return bytes.size();
  const auto size_of = [](const std::string& part) { return std::uint32_t(part.size() + 1); };
  const std::size_t start = append(bytes, std::vector{size_of(owner), size_of(text), 2U});
  for (const std::string& part : {owner, text})
    bytes.append(part).append(4 - part.size() % 4, '\0');
  return start;
}

}  // namespace

std::string elf_bytes(const ElfSpec& spec) {
  std::vector<char> strings = {'\0'};
  std::vector<Elf64_Sym> symbols(1);
  constexpr unsigned char function = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC);
  for (const auto& name : spec.imports)
    symbols.push_back({add_string(strings, name), function, 0, 0, 0, 0});
  for (const auto& name : spec.exports)
    symbols.push_back({add_string(strings, name), function, 0, 1, 0, 0});
  // One bucket, whose chain runs through every symbol.
  const auto count = static_cast<std::uint32_t>(symbols.size());
  std::vector<std::uint32_t> hash = {1, count, count - 1, 0};
  for (std::uint32_t index = 1; index < count; ++index) hash.push_back(index - 1);

  std::vector<Elf64_Dyn> dynamic;
  for (const auto& name : spec.needed) dynamic.push_back({DT_NEEDED, {add_string(strings, name)}});
  if (!spec.soname.empty()) dynamic.push_back({DT_SONAME, {add_string(strings, spec.soname)}});
  if (!spec.runpath.empty()) dynamic.push_back({DT_RUNPATH, {add_string(strings, spec.runpath)}});
  if (!spec.rpath.empty()) dynamic.push_back({DT_RPATH, {add_string(strings, spec.rpath)}});

  std::string bytes(sizeof(Elf64_Ehdr) + 3 * sizeof(Elf64_Phdr), '\0');
  for (const auto& text : spec.constants) bytes += '\0' + text + '\0';
  const std::size_t note_at = append_note(bytes, "NVIDIA Corporation", spec.compat_note);
  const std::size_t note_size = bytes.size() - note_at;
  dynamic.push_back({DT_HASH, {append(bytes, hash)}});
  dynamic.push_back({DT_SYMTAB, {append(bytes, symbols)}});
  dynamic.push_back({DT_STRTAB, {append(bytes, strings)}});
  dynamic.push_back({DT_NULL, {0}});
  const std::size_t dynamic_at = append(bytes, dynamic);
  const std::size_t dynamic_size = bytes.size() - dynamic_at;
  const std::vector<char> code(spec.code_per_export * spec.exports.size(), '\x90');
  const std::size_t code_at = append(bytes, code);
  const Elf64_Phdr segments[] = {
      {PT_LOAD, PF_R | PF_X, 0, 0, 0, bytes.size(), bytes.size(), 4096},
      {PT_DYNAMIC, PF_R, dynamic_at, dynamic_at, 0, dynamic_size, dynamic_size, 8},
      {PT_NOTE, PF_R, note_at, note_at, 0, note_size, note_size, 4}};
  const Elf64_Shdr text = {
      0, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, code_at, code_at, code.size(), 0, 0, 1, 0};
  const Elf64_Ehdr header = header_for(spec, append(bytes, std::vector{text}));
  std::memcpy(bytes.data(), &header, sizeof header);
  std::memcpy(bytes.data() + sizeof header, segments, sizeof segments);
  return bytes;
}

std::string linker_cache_bytes(const std::vector<std::string>& paths, bool with_old_table) {
  const auto count = static_cast<std::uint32_t>(paths.size());
  std::vector<char> strings;
  std::vector<std::uint32_t> words = {count, 0, 0, 0, 0, 0, 0};
  for (const std::string& path : paths) {
    const std::uint32_t at = 48 + 24 * count + add_string(strings, path);
    words.insert(words.end(),
                 {0x303, at + static_cast<std::uint32_t>(path.rfind('/')) + 1, at, 0, 0, 0});
  }
  std::string bytes;
  if (with_old_table) {
    bytes = "ld.so-1.7.0";
    append(bytes, std::vector<std::uint32_t>{1, 0, 0, 0, 0});
  }
  bytes += "glibc-ld.so.cache1.1";
  append(bytes, words);
  append(bytes, strings);
  return bytes;
}

}  // namespace softcu::testing
