#include "discover/kept_listings.hpp"

namespace softcu::discover {
namespace {

/// Different releases of softcu in one process share this text, so a change of format needs a new
/// heading. An entry is its key and its values, each followed by a zero byte, and then one more
/// zero byte.
constexpr std::string_view heading = "listings 1\n";
constexpr std::string_view end_of_entry("\0\0", 2);

/// Past this size the whole cache is dropped, so that it cannot grow without limit in a process
/// that keeps searching new folders.
constexpr std::size_t largest = std::size_t{4} << 20U;

}  // namespace

KeptListings::KeptListings(std::string_view text) {
  if (!base::starts_with(text, heading)) return;
  text.remove_prefix(heading.size());
  for (std::size_t end = 0; (end = text.find(end_of_entry)) != std::string_view::npos;
       text.remove_prefix(end + end_of_entry.size())) {
    const std::size_t key_size = text.find('\0');
    entries_.emplace_back(text.substr(0, key_size), text.substr(key_size + 1, end - key_size));
  }
}

const std::string* KeptListings::find(std::string_view key) const {
  for (const auto& [known, values] : entries_) {
    if (known == key) return &values;
  }
  return nullptr;
}

void KeptListings::set(std::string key, std::string values) {
  has_changed_ = true;
  for (auto& [known, old_values] : entries_) {
    if (known != key) continue;
    old_values = std::move(values);
    return;
  }
  entries_.emplace_back(std::move(key), std::move(values));
}

std::string KeptListings::text() const {
  std::string text(heading);
  for (const auto& [key, values] : entries_) {
    text.append(key).append(1, '\0').append(values).append(1, '\0');
  }
  return text.size() <= largest ? text : "";
}

}  // namespace softcu::discover
