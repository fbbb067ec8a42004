// Writes the bytes of shared libraries that can be read but not run, so that a test can lay out a
// whole machine without a compiler.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace softcu::testing {

struct ElfSpec {
  std::string soname;
  std::vector<std::string> needed = {};
  std::vector<std::string> imports = {};
  std::vector<std::string> exports = {"anything"};
  std::string runpath = {};
  std::size_t code_per_export = 300;
  bool foreign = false;
  std::vector<std::string> constants = {};  ///< Strings in its read-only data
  std::string rpath = {};
  std::string compat_note = {};  ///< The JSON in a forward-compatibility driver's note
};

std::string elf_bytes(const ElfSpec& spec);

/// An ld.so.cache with these libraries. glibc before 2.32 wrote a table in an older format first.
std::string linker_cache_bytes(const std::vector<std::string>& paths, bool with_old_table = false);

}  // namespace softcu::testing
