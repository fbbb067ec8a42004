// Writes the bytes of DLLs that can be read but not run, as elf_writer.hpp does for Linux.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "os/platform.hpp"

namespace softcu::testing {

struct PeImport {
  std::string library;
  std::vector<std::string> symbols = {"anything"};  ///< "#7" imports by number
  bool is_delayed = false;
};

struct PeSpec {
  std::string name;  ///< "" makes a program
  std::vector<PeImport> imports = {};
  std::vector<std::string> exports = {"anything"};
  std::string description = {};  ///< "" leaves the version resource out
  std::array<std::uint16_t, 4> file_version = {6, 14, 11, 9000};
  std::uint16_t machine = os::pe_machine;
};

std::string pe_bytes(const PeSpec& spec);

}  // namespace softcu::testing
