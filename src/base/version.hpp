#pragma once

#include <array>
#include <string>
#include <string_view>

namespace softcu::base {

/// Dotted numbers, such as 12.4.127. It may be partial (a soname gives only "12") or empty.
class Version {
 public:
  Version() = default;

  /// Reads the numbers that `text` starts with, and ignores the rest.
  explicit Version(std::string_view text);

  /// Converts a number in the form of CUDA_VERSION: 12040 is 12.4.
  static Version from_cuda_number(unsigned number);

  const std::string& text() const { return text_; }
  int size() const { return size_; }
  bool empty() const { return size_ == 0; }

  /// Parts that are not known read as 0.
  int operator[](int index) const { return parts_[static_cast<std::size_t>(index)]; }

  /// At most the first `count` parts.
  Version first(int count) const;

  /// Whether the parts that both have are equal: 12 agrees with 12.4, and 12.1 does not.
  bool agrees_with(const Version& other) const;

  bool operator<(const Version& other) const { return parts_ < other.parts_; }
  bool operator==(const Version& other) const { return parts_ == other.parts_; }

 private:
  std::string text_;  // Kept as written, since drivers have versions like 550.90.07.
  std::array<int, 5> parts_{};
  int size_ = 0;
};

}  // namespace softcu::base
