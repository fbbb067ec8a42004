// The standard ELF note that tells packaging tools which libraries a binary opens as it runs:
// https://systemd.io/ELF_DLOPEN_METADATA
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace softcu::link {

constexpr std::uint32_t dlopen_note_type = 0x407c0c0a;
constexpr std::string_view dlopen_text_start =
    R"([{"feature":"gpu","priority":"suggested","soname":[)";
constexpr std::string_view dlopen_text_end = "]}]";

struct NoteText {
  std::array<char, 256> letters{};
  std::uint32_t size = 0;

  constexpr void add(std::string_view text) {
    for (const char letter : text) letters.at(size++) = letter;
  }
};

/// One SONAME row. A list of them ends with a row whose number is empty.
struct SonameRow {
  int major;
  std::string_view number;
};

/// Builds the note's JSON. Its sonames are alternatives, with that of the program's own major
/// first. CUDA 11's are left out, since those libraries can serve few of the program's calls.
template <std::size_t count>
constexpr NoteText dlopen_text(std::string_view file, const SonameRow (&rows)[count], int built_for,
                               bool own_only) {
  NoteText text;
  text.add(dlopen_text_start);
  std::string_view first;
  for (const bool is_own : {true, false}) {
    for (const SonameRow& row : rows) {
      if (row.number.empty() || (row.major == built_for) != is_own || row.major == 11 ||
          row.number == first || (own_only && !is_own))
        continue;
      for (const std::string_view piece : {std::string_view(first.empty() ? "\"lib" : ",\"lib"),
                                           file, std::string_view(".so."), row.number})
        text.add(piece);
      text.add("\"");
      if (first.empty()) first = row.number;
    }
  }
  text.add(dlopen_text_end);
  return text;
}

template <std::uint32_t size>
struct DlopenNote {
  std::uint32_t owner_size = 4;
  std::uint32_t text_size = size + 1;
  std::uint32_t type = dlopen_note_type;
  std::array<char, 4> owner = {'F', 'D', 'O', '\0'};
  std::array<char, size / 4 * 4 + 4> text{};

  explicit constexpr DlopenNote(const NoteText& source) {
    for (std::size_t at = 0; at < size; ++at) text[at] = source.letters[at];
  }
};

}  // namespace softcu::link
