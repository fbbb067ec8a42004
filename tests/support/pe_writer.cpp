// This shares no structs with the reader, so that a mistake in one cannot hide in the other.
#include "support/pe_writer.hpp"

#include <algorithm>

namespace softcu::testing {
namespace {

constexpr std::uint32_t section_address = 0x1000;
constexpr std::uint32_t section_offset = 0x200;

template <class Value>
std::string packed(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

std::string words(const std::vector<std::uint32_t>& values) { return packed(values); }

/// With its ending zero, and padded to four bytes if it follows a header of six.
std::string wide(const std::string& text) {
  std::vector<std::uint16_t> units(text.begin(), text.end());
  units.resize((text.size() + 1) | 1U);
  return packed(units);
}

/// The file's one section.
class Section {
 public:
  std::uint32_t next_address() const {
    return section_address + static_cast<std::uint32_t>(bytes.size());
  }

  std::uint32_t add(const std::string& data) {
    const std::uint32_t address = next_address();
    bytes += data;
    bytes.resize((bytes.size() + 7) / 8 * 8);
    return address;
  }

  std::uint32_t add_text(const std::string& text) { return add(text + '\0'); }

  std::string bytes = std::string(8, '\0');
};

std::uint32_t add_exports(Section& section, const PeSpec& spec) {
  if (spec.name.empty()) return 0;
  std::vector<std::string> sorted = spec.exports;
  std::sort(sorted.begin(), sorted.end());
  std::vector<std::uint32_t> names;
  for (const std::string& name : sorted) names.push_back(section.add_text(name));
  const auto count = static_cast<std::uint32_t>(names.size());
  return section.add(words(
      {0, 0, 0, section.add_text(spec.name), 1, count, count, 0, section.add(words(names)), 0}));
}

std::uint32_t add_imports(Section& section, const PeSpec& spec, bool delayed) {
  std::string table;
  for (const PeImport& import : spec.imports) {
    if (import.is_delayed != delayed) continue;
    std::vector<std::uint64_t> symbols;
    for (const std::string& symbol : import.symbols) {
      symbols.push_back(symbol[0] == '#' ? 1ULL << 63U | std::stoull(symbol.substr(1))
                                         : section.add_text(std::string(2, '\0') + symbol));
    }
    symbols.push_back(0);
    const std::uint32_t list = section.add(packed(symbols));
    const std::uint32_t name = section.add_text(import.library);
    table += delayed ? words({1, name, 0, list, list, 0, 0, 0}) : words({list, 0, 0, name, list});
  }
  return table.empty() ? 0 : section.add(table + std::string(32, '\0'));
}

std::uint32_t add_resources(Section& section, const PeSpec& spec) {
  if (spec.description.empty()) return 0;
  const auto [major, minor, build, revision] = spec.file_version;
  const std::string header(6, '\0');
  const std::string version = header + wide("VS_VERSION_INFO") + words({0xfeef04bd, 0x10000}) +
                              packed<std::uint16_t>({minor, major, revision, build}) +
                              std::string(36, '\0') + header + wide("FileDescription") +
                              wide(spec.description);
  const std::uint32_t data = section.add(version);
  const auto folder = [](std::uint32_t number, std::uint32_t offset) {
    return words({0, 0, 0, 1U << 16U, number, offset});
  };
  constexpr std::uint32_t is_folder = 1U << 31U;
  return section.add(folder(16, is_folder | 24) + folder(1, is_folder | 48) + folder(1033, 72) +
                     words({data, static_cast<std::uint32_t>(version.size()), 0, 0}));
}

}  // namespace

std::string pe_bytes(const PeSpec& spec) {
  Section section;
  std::vector<std::uint32_t> tables(32);
  tables[0] = add_exports(section, spec);
  tables[2] = add_imports(section, spec, false);
  tables[4] = add_resources(section, spec);
  tables[26] = add_imports(section, spec, true);
  const auto size = static_cast<std::uint32_t>(section.bytes.size());
  const std::uint16_t flags = spec.name.empty() ? 0x22 : 0x2022;
  std::string file = "MZ" + std::string(58, '\0') + words({64, 0x4550}) +
                     packed<std::uint16_t>({spec.machine, 1, 0, 0, 0, 0, 0, 0, 240, flags, 0x20b}) +
                     std::string(106, '\0') + words({16}) + words(tables) + ".section" +
                     words({size, section_address, size, section_offset, 0, 0, 0, 0x40000040});
  file.resize(section_offset);
  return file + section.bytes;
}

}  // namespace softcu::testing
