// Finds an ELF file's string constants and GPU kernels. This is a separate file so that programs
// which only load CUDA do not link it.
#include "binary/elf.hpp"

namespace softcu::binary {

std::optional<std::vector<Extent>> Elf::sections_named(std::string_view start) {
  const std::vector<elf::Section> all = sections();
  if (header_.section_names == 0 || header_.section_names >= all.size()) return std::nullopt;
  std::vector<Extent> found;
  const std::uint64_t names = all[header_.section_names].offset;
  for (const elf::Section& section : all) {
    if (base::starts_with(reader_.text(names + section.name), start))
      found.push_back({section.offset, section.size});
  }
  return found;
}

std::vector<Extent> Elf::kernel_data() {
  return sections_named(".nv_fatbin").value_or(std::vector<Extent>());
}

std::vector<Extent> Elf::constant_data() {
  if (auto named = sections_named(".rodata")) return std::move(*named);
  std::vector<Extent> found;
  // The section table may have been stripped, since the dynamic loader never reads it. Fall back on
  // the read-only segments.
  for (const elf::Segment& segment : segments_) {
    if (segment.type == elf::segment_load && (segment.flags & elf::segment_writable) == 0) {
      found.push_back({segment.offset, segment.file_size});
    }
  }
  return found;
}

}  // namespace softcu::binary
