// A wheel's RECORD: the list of the files that it installed.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace softcu::discover {

constexpr std::size_t largest_record = std::size_t{16} << 20U;

struct RecordedFile {
  std::string path;  ///< Relative to site-packages
  std::optional<unsigned long long> size;
};

/// Empty if the RECORD cannot be read.
std::vector<RecordedFile> read_record(const std::string& path);

}  // namespace softcu::discover
