// Symbol versions: those that a file demands of its libraries, and those that it defines.
#include "binary/elf.hpp"

namespace softcu::binary {

std::vector<Elf::VersionUse> Elf::version_uses() {
  std::vector<VersionUse> uses;
  std::size_t seen = 0;
  for (std::uint64_t at = version_needs_; at != 0 && ++seen < most_entries;) {
    const auto need = reader_.read<elf::VersionNeed>(at);
    std::uint64_t version_at = at + need.first_version;
    for (int left = need.count; left > 0 && ++seen < most_entries; --left) {
      const auto version = reader_.read<elf::NeededVersion>(version_at);
      if (version.index >= most_entries) break;
      uses.push_back({version, need.file});
      version_at += version.next;
    }
    at = need.next != 0 ? at + need.next : 0;
  }
  return uses;
}

base::Strings Elf::libraries_by_version_index() {
  base::Strings libraries;
  for (const auto& [version, library] : version_uses()) {
    if (version.index >= libraries.size()) libraries.resize(version.index + 1U);
    libraries[version.index] = reader_.text(strings_ + library);
  }
  return libraries;
}

std::vector<Import> Elf::needed_versions() {
  std::vector<Import> found;
  for (const auto& [version, library] : version_uses()) {
    if ((version.flags & elf::version_weak) != 0) continue;
    found.push_back({reader_.text(strings_ + version.name), reader_.text(strings_ + library)});
  }
  return found;
}

base::Strings Elf::defined_versions() {
  base::Strings names;
  for (std::uint64_t at = version_definitions_; at != 0 && names.size() < most_entries;) {
    const auto definition = reader_.read<elf::VersionDefinition>(at);
    const auto name = reader_.read<std::uint32_t>(at + definition.first_name);
    names.push_back(reader_.text(strings_ + name));
    at = definition.next != 0 ? at + definition.next : 0;
  }
  return names;
}

}  // namespace softcu::binary
