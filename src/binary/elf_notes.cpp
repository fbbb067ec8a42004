#include "binary/elf.hpp"

namespace softcu::binary {

base::Strings Elf::notes(std::string_view owner) {
  struct Note {
    std::uint32_t owner_size;
    std::uint32_t content_size;
    std::uint32_t type;
  };
  base::Strings found;
  for (const elf::Segment& segment : note_segments_) {
    // The dynamic loader does not need notes, so a note segment outside the file is skipped, and
    // does not make the file damaged.
    if (segment.offset > reader_.size() || segment.file_size > reader_.size() - segment.offset)
      continue;
    // Align to 4 bytes even if the segment says 8, because the mold linker puts notes of both
    // alignments into one segment. Notes that need 8 have no padding, so 4 works for them too.
    const auto aligned = [](std::uint64_t at) { return (at + 3) / 4 * 4; };
    for (std::uint64_t at = 0; at + sizeof(Note) <= segment.file_size && !reader_.failed();) {
      const auto note = reader_.read<Note>(segment.offset + at);
      const std::uint64_t name = at + sizeof note;
      const std::uint64_t content = aligned(name + note.owner_size);
      if (content + note.content_size > segment.file_size || found.size() >= most_entries) break;
      if (note.owner_size == owner.size() + 1 && reader_.text(segment.offset + name) == owner)
        found.push_back(reader_.text(segment.offset + content).substr(0, note.content_size));
      at = aligned(content + note.content_size);
    }
  }
  return found;
}

}  // namespace softcu::binary
