// The headers, imports and exports. pe_version.cpp reads the version resource.
#include "binary/pe.hpp"

#include "os/path.hpp"
#include "os/platform.hpp"

namespace softcu::binary {
namespace {

std::string_view processor_name(std::uint16_t machine) {
  if (machine == 0x14c || machine == 0x1c4) return "a 32-bit processor";
  if (machine == 0x8664) return "x86_64";
  if (machine == 0xaa64) return "aarch64";
  return "another processor";
}

}  // namespace

Pe::Pe(const std::string& path) : reader_(path), search_path_{os::parent(path)} {
  if (read_headers()) read_libraries();
  if (reader_.failed()) {
    reader_.reject(ReadError::damaged, "is damaged: its PE tables are malformed");
    needed_.clear();
    delay_loaded_.clear();
  }
}

bool Pe::read_headers() {
  const char* is_foreign = "is not a Windows binary";
  if (reader_.read<std::uint16_t>(0) != pe::dos_magic)
    return reader_.reject(ReadError::damaged, is_foreign);
  const std::uint64_t start = reader_.read<std::uint32_t>(pe::header_pointer);
  header_ = reader_.read<pe::Header>(start);
  const auto optional = reader_.read<pe::OptionalHeader>(start + sizeof header_);
  if (reader_.failed()) return reader_.reject(ReadError::damaged, "is cut short inside its header");
  if (header_.signature != pe::signature) return reader_.reject(ReadError::damaged, is_foreign);
  if (header_.machine != os::pe_machine) {
    return reader_.reject_as_built_for(processor_name(header_.machine));
  }
  if (optional.magic != pe::magic_64 || header_.optional_header_size < sizeof optional ||
      header_.section_count == 0 || header_.section_count > most_entries) {
    reader_.fail();
    return false;
  }
  tables_ = start + sizeof header_ + sizeof optional;
  table_count_ = std::min<std::uint64_t>(
      optional.table_count, (header_.optional_header_size - sizeof optional) / sizeof(pe::Span));
  return read_sections(start + sizeof header_ + header_.optional_header_size);
}

bool Pe::read_sections(std::uint64_t offset) {
  const std::uint64_t size = reader_.size();
  std::uint64_t end = offset + header_.section_count * sizeof(pe::Section);
  for (std::uint64_t index = 0; index < header_.section_count && end <= size; ++index) {
    const auto section = reader_.read<pe::Section>(offset + index * sizeof(pe::Section));
    if (section.file_size == 0) continue;
    // The sections must be sorted by address. Windows requires that too, and offset_of relies on
    // it.
    if (!sections_.empty() && section.address <= sections_.back().address) reader_.fail();
    end = std::max(end, std::uint64_t{section.offset} + section.file_size);
    sections_.push_back(section);
  }
  if (end <= size) return true;
  return reader_.reject_as_truncated();
}

std::uint64_t Pe::offset_of(std::uint64_t address) {
  const auto after = std::upper_bound(
      sections_.begin(), sections_.end(), address,
      [](std::uint64_t wanted, const pe::Section& section) { return wanted < section.address; });
  if (after != sections_.begin() && address - after[-1].address < after[-1].file_size) {
    return after[-1].offset + (address - after[-1].address);
  }
  reader_.fail();
  return 0;
}

std::uint32_t Pe::table(pe::Table which) {
  return which < table_count_ ? reader_.read<std::uint32_t>(tables_ + which * sizeof(pe::Span)) : 0;
}

std::string Pe::dll_name(std::uint32_t address) {
  const std::string name = reader_.text(offset_of(address));
  // The name is empty if, for example, a download reserved the file's space and then stopped,
  // leaving zeros.
  if (name.empty() || name.size() > longest_dll_name) reader_.fail();
  return reader_.failed() ? "" : base::lower(name);
}

void Pe::add_library(std::uint32_t name, std::uint32_t symbols, base::Strings& list) {
  symbol_lists_.emplace_back(dll_name(name), symbols);
  base::add_once(list, symbol_lists_.back().first);
  if (symbol_lists_.size() > most_entries) reader_.fail();
}

void Pe::read_libraries() {
  if (const std::uint32_t address = table(pe::exports)) {
    exports_ = at<pe::Exports>(address);
    soname_ = dll_name(exports_.own_name);
  }
  for (std::uint64_t next = table(pe::imports); next != 0; next += sizeof(pe::Imports)) {
    const auto entry = at<pe::Imports>(next);
    if (entry.library == 0) break;
    add_library(entry.library, entry.names != 0 ? entry.names : entry.slots, needed_);
  }
  for (std::uint64_t next = table(pe::delay_imports); next != 0; next += sizeof(pe::DelayImports)) {
    const auto entry = at<pe::DelayImports>(next);
    if (entry.library == 0) break;
    add_library(entry.library, entry.names, delay_loaded_);
  }
}

bool Pe::exports(std::string_view name) {
  std::uint64_t first = 0;
  std::uint64_t end = exports_.name_count;
  while (first < end) {
    const std::uint64_t middle = (first + end) / 2;
    const std::string found =
        reader_.text(offset_of(at<std::uint32_t>(exports_.names + 4 * middle)));
    if (reader_.failed()) return false;
    if (found == name) return true;
    if (found < name) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return false;
}

std::vector<Import> Pe::imports() {
  constexpr std::uint64_t hint_size = 2;
  std::vector<Import> found;
  for (const auto& [library, list] : symbol_lists_) {
    for (std::uint64_t next = list; found.size() < most_symbols; next += sizeof next) {
      const auto symbol = at<std::uint64_t>(next);
      if (symbol == 0) break;
      if ((symbol & pe::import_by_number) != 0) continue;
      std::string name = reader_.text(offset_of(symbol + hint_size));
      if (!reader_.failed()) found.push_back({std::move(name), library});
    }
  }
  return found;
}

std::vector<Extent> Pe::sections_named(std::string_view start) const {
  std::vector<Extent> found;
  for (const pe::Section& section : sections_) {
    const std::string_view name(section.name.data(), section.name.size());
    if (base::starts_with(name, start)) found.push_back({section.offset, section.file_size});
  }
  return found;
}

}  // namespace softcu::binary
