// The folder listings that one search passes on to the next, stored as a single text.
#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"

namespace softcu::discover {

/// A map from keys to lists of values. No key or value may be empty, or hold a zero byte.
class KeptListings {
 public:
  /// Parses the result of `text()`. Text in any other format gives an empty map.
  explicit KeptListings(std::string_view text);

  /// A key's values as one string, each followed by a zero byte; null if the key is absent.
  const std::string* find(std::string_view key) const;
  void set(std::string key, std::string values);

  bool has_changed() const { return has_changed_; }
  std::string text() const;

 private:
  std::vector<std::pair<std::string, std::string>> entries_;
  bool has_changed_ = false;
};

}  // namespace softcu::discover
