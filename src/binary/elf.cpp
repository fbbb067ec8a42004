// The header, segments and dynamic section. elf_symbols.cpp reads the symbol table.
#include "binary/elf.hpp"

#include "os/path.hpp"
#include "os/platform.hpp"

namespace softcu::binary {
namespace {

std::string_view processor_name(const elf::Header& header) {
  if (header.word_class != elf::class_64) return "a 32-bit processor";
  if (header.byte_order != elf::little_endian) return "a big-endian processor";
  if (header.machine == 62) return "x86_64";
  if (header.machine == 183) return "aarch64";
  return "another processor";
}

base::Strings expand_search_path(std::string_view list, const std::string& origin) {
  base::Strings folders;
  for (const std::string_view entry : base::split(list, ':')) {
    folders.push_back(
        base::replace_all(base::replace_all(entry, "${ORIGIN}", "$ORIGIN"), "$ORIGIN", origin));
  }
  return folders;
}

}  // namespace

Elf::Elf(const std::string& path) : reader_(path) {
  if (read_header() && read_segments()) read_dynamic(path);
  if (reader_.failed()) {
    reader_.reject(ReadError::damaged, "is damaged: its ELF tables are malformed");
  }
}

bool Elf::read_header() {
  if (reader_.read<std::uint32_t>(0) != elf::magic) {
    return reader_.reject(ReadError::damaged, "is not an ELF binary");
  }
  header_ = reader_.read<elf::Header>(0);
  if (reader_.failed()) return reader_.reject(ReadError::damaged, "is cut short inside its header");
  if (header_.word_class != elf::class_64 || header_.byte_order != elf::little_endian ||
      header_.machine != os::elf_machine) {
    return reader_.reject_as_built_for(processor_name(header_));
  }
  return true;
}

bool Elf::read_segments() {
  if (header_.segment_size != sizeof(elf::Segment) || header_.segment_count > most_entries) {
    reader_.fail();
    return false;
  }
  const std::uint64_t size = reader_.size();
  const auto fits = [&](std::uint64_t offset, std::uint64_t length) {
    if (length == 0 || (offset <= size && length <= size - offset)) return true;
    return reader_.reject_as_truncated();
  };
  if (!fits(header_.segments_offset, header_.segment_count * sizeof(elf::Segment))) return false;
  for (std::uint64_t index = 0; index < header_.segment_count; ++index) {
    const auto segment =
        reader_.read<elf::Segment>(header_.segments_offset + index * sizeof(elf::Segment));
    if (segment.type == elf::segment_note) note_segments_.push_back(segment);
    if (segment.type != elf::segment_load && segment.type != elf::segment_dynamic) continue;
    if (!fits(segment.offset, segment.file_size)) return false;
    segments_.push_back(segment);
  }
  return true;
}

std::uint64_t Elf::offset_of(std::uint64_t address) {
  for (const elf::Segment& segment : segments_) {
    if (segment.type == elf::segment_load && address - segment.address < segment.file_size) {
      return segment.offset + (address - segment.address);
    }
  }
  reader_.fail();
  return 0;
}

std::vector<elf::Section> Elf::sections() {
  std::vector<elf::Section> found;
  const std::uint64_t table_size = header_.section_count * sizeof(elf::Section);
  const std::uint64_t file_size = reader_.size();
  if (table_size > file_size || header_.sections_offset > file_size - table_size) return found;
  for (std::uint64_t at = 0; at < table_size; at += sizeof(elf::Section)) {
    found.push_back(reader_.read<elf::Section>(header_.sections_offset + at));
  }
  return found;
}

void Elf::read_dynamic(const std::string& path) {
  std::vector<elf::Dynamic> entries;
  for (const elf::Segment& segment : segments_) {
    if (segment.type != elf::segment_dynamic) continue;
    for (std::uint64_t at = 0; at < segment.file_size; at += sizeof(elf::Dynamic)) {
      const auto entry = reader_.read<elf::Dynamic>(segment.offset + at);
      if (entry.tag == elf::tag_end) break;
      entries.push_back(entry);
      if (entries.size() > most_entries) reader_.fail();
    }
  }
  for (const auto& [tag, value] : entries) {
    if (tag == elf::tag_strings) strings_ = offset_of(value);
    if (tag == elf::tag_symbols) symbols_ = offset_of(value);
    if (tag == elf::tag_hash) hash_ = offset_of(value);
    if (tag == elf::tag_gnu_hash) gnu_hash_ = offset_of(value);
    if (tag == elf::tag_symbol_versions) symbol_versions_ = offset_of(value);
    if (tag == elf::tag_version_needs) version_needs_ = offset_of(value);
    if (tag == elf::tag_version_definitions) version_definitions_ = offset_of(value);
    if (tag == elf::tag_relocations) relocations_.offset = value;
    if (tag == elf::tag_relocations_size) relocations_.size = value;
    if (tag == elf::tag_call_relocations) call_relocations_.offset = value;
    if (tag == elf::tag_call_relocations_size) call_relocations_.size = value;
    if (tag == elf::tag_flags_1) {
      is_program_ = (value & elf::flag_program) != 0;
      skips_default_folders_ = (value & elf::flag_no_default_folders) != 0;
    }
  }
  // Every shared library has these two tables. They are missing if, for example, a download
  // reserved the file's space and then stopped, leaving zeros.
  if (header_.type == elf::type_shared && (strings_ == 0 || symbols_ == 0)) reader_.fail();
  for (const auto& [tag, value] : entries) {
    if (tag == elf::tag_needed) needed_.push_back(reader_.text(strings_ + value));
    if (tag == elf::tag_soname) soname_ = reader_.text(strings_ + value);
    if (tag == elf::tag_runpath || (tag == elf::tag_rpath && search_path_.empty())) {
      search_path_text_ = reader_.text(strings_ + value);
      search_path_ = expand_search_path(search_path_text_, os::parent(path));
      is_rpath_ = tag == elf::tag_rpath;
    }
  }
}

}  // namespace softcu::binary
