// String helpers. They use no locale and no streams, which would add to every program's start-up.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace softcu::base {

using Strings = std::vector<std::string>;

std::string concatenate(std::initializer_list<std::string_view> pieces);

template <class... Pieces>
std::string cat(const Pieces&... pieces) {
  return concatenate({std::string_view(pieces)...});
}

std::string decimal_digits(unsigned long long number);

/// `number` must not be negative.
template <class Number>
std::string decimal(Number number) {
  return decimal_digits(static_cast<unsigned long long>(number));
}

/// Returns nothing unless all of `text` is a decimal number of at most 18 digits.
std::optional<unsigned long long> parse_decimal(std::string_view text);

/// Empty pieces are left out. The pieces point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string join(const Strings& pieces, std::string_view separator);
std::string_view trim(std::string_view text);
/// Pads `text` with spaces up to `width`, and always adds at least one.
std::string padded(std::string_view text, std::size_t width);

std::string lower(std::string_view text);
std::string upper(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

constexpr bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

constexpr bool ends_with(std::string_view text, std::string_view end) {
  return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

constexpr bool has_text(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// The text after the first `marker`; empty if `marker` does not occur.
std::string_view after(std::string_view text, std::string_view marker);

template <class Range, class Value>
bool contains(const Range& range, const Value& value) {
  for (const auto& element : range) {
    if (element == value) return true;
  }
  return false;
}

template <class Element>
void add_once(std::vector<Element>& list, const Element& element) {
  if (!contains(list, element)) list.push_back(element);
}

/// A stable insertion sort for short lists. It compiles to much less code than std::stable_sort.
template <class Element, class Before>
void sort_stably(std::vector<Element>& list, Before before) {
  for (std::size_t next = 1; next < list.size(); ++next) {
    for (std::size_t at = next; at > 0 && before(list[at], list[at - 1]); --at) {
      std::swap(list[at], list[at - 1]);
    }
  }
}

}  // namespace softcu::base
