#include "subject/builds.hpp"

#include <map>

namespace softcu::subject {
namespace {

struct NumberInPath {
  std::string rest;  ///< The path without the number
  std::string digits;
};

/// Each number that follows "cu" or "cuda", with at most a separator and a "v" between.
std::vector<NumberInPath> release_numbers(const std::string& path) {
  const std::string lowered = base::lower(path);
  std::vector<NumberInPath> numbers;
  for (std::size_t at = lowered.find("cu"); at != std::string::npos;
       at = lowered.find("cu", at + 1)) {
    const std::size_t word_end = at + (lowered.compare(at, 4, "cuda") == 0 ? 4 : 2);
    const std::size_t start = lowered.find_first_not_of("_-v", word_end);
    if (start == std::string::npos || start > word_end + 2 || !base::is_digit(path[start]))
      continue;
    const std::size_t end = std::min(path.find_first_not_of("0123456789._", start), path.size());
    const std::size_t size = path.find_last_of("0123456789", end - 1) + 1 - start;
    std::string digits = path.substr(start, size);
    for (const char* separator : {".", "_"}) digits = base::replace_all(digits, separator, "");
    numbers.push_back({std::string(path).erase(start, size), digits});
  }
  return numbers;
}

}  // namespace

std::string without_build_number(const std::string& path) {
  const std::vector<NumberInPath> numbers = release_numbers(path);
  return numbers.empty() ? path : numbers.back().rest;
}

void mark_alternative_builds(std::vector<Binary>& binaries) {
  std::map<std::string, int> counts;
  for (const Binary& binary : binaries) {
    for (const NumberInPath& number : release_numbers(binary.linkage.path)) ++counts[number.rest];
  }
  for (Binary& binary : binaries) {
    for (const NumberInPath& number : release_numbers(binary.linkage.path)) {
      if (counts[number.rest] > 1) binary.build = number.digits;
    }
  }
}

}  // namespace softcu::subject
