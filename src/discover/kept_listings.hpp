// What one search learns of the machine's folders, in a form that the next can take over.
#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"

namespace softcu::discover {

/// A key with its values. None of the texts is empty or holds a zero byte.
class KeptListings {
 public:
  /// Any text that this release did not write counts as empty.
  explicit KeptListings(std::string_view text);

  /// The values as one text, each followed by a zero byte; null if the key is not known.
  const std::string* find(std::string_view key) const;
  void set(std::string key, std::string values);

  bool has_changed() const { return has_changed_; }
  std::string text() const;

 private:
  std::vector<std::pair<std::string, std::string>> entries_;
  bool has_changed_ = false;
};

}  // namespace softcu::discover
