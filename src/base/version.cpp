#include "base/version.hpp"

#include "base/text.hpp"

namespace softcu::base {

Version::Version(std::string_view text) {
  constexpr std::size_t most_digits = 9;  // Fits an int.
  std::size_t end = 0;
  for (int& part : parts_) {
    if (size_ > 0 && text.substr(end, 1) != ".") break;
    const std::size_t start = size_ > 0 ? end + 1 : 0;
    std::size_t stop = start;
    while (stop < text.size() && is_digit(text[stop])) ++stop;
    if (stop == start || stop - start > most_digits) break;
    part = static_cast<int>(parse_decimal(text.substr(start, stop - start)).value_or(0));
    ++size_;
    end = stop;
  }
  text_ = text.substr(0, end);
}

Version Version::from_cuda_number(unsigned number) {
  return Version(cat(decimal(number / 1000), ".", decimal(number % 1000 / 10)));
}

Version Version::first(int count) const {
  std::size_t end = 0;
  while (end < text_.size() && (text_[end] != '.' || --count > 0)) ++end;
  return Version(std::string_view(text_).substr(0, end));
}

bool Version::agrees_with(const Version& other) const {
  return std::equal(parts_.begin(), parts_.begin() + std::min(size_, other.size_),
                    other.parts_.begin());
}

}  // namespace softcu::base
