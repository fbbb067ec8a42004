#include "discover/record.hpp"

#include "os/files.hpp"

namespace softcu::discover {

std::vector<RecordedFile> read_record(const std::string& path) {
  const std::string text = os::read_start(path, largest_record);
  std::vector<RecordedFile> files;
  // Each line is PATH,HASH,SIZE.
  for (const std::string_view line : base::split(text, '\n')) {
    files.push_back({std::string(line.substr(0, line.find(','))),
                     base::parse_decimal(base::trim(line.substr(line.rfind(',') + 1)))});
  }
  return files;
}

}  // namespace softcu::discover
