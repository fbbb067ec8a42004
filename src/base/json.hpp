#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace softcu::base {

/// A JSON value, kept as indented text. It is only for writing.
class Json {
 public:
  using Members = std::vector<std::pair<std::string_view, Json>>;

  static Json null() { return Json("null"); }
  static Json boolean(bool value) { return Json(value ? "true" : "false"); }
  static Json string(std::string_view text);
  static Json number(unsigned long long value);
  static Json array(const std::vector<Json>& elements);
  static Json object(const Members& members);
  static Json strings(const std::vector<std::string>& texts);

  /// The code holds an unknown value as "" or 0. These two write such a value as null.
  static Json string_or_null(std::string_view text) { return text.empty() ? null() : string(text); }
  static Json number_or_null(int value) {
    return value > 0 ? number(static_cast<unsigned>(value)) : null();
  }

  const std::string& text() const { return text_; }

 private:
  explicit Json(std::string text) : text_(std::move(text)) {}
  static Json enclose(const char* open, const std::vector<std::string>& items, const char* close);

  std::string text_;
};

}  // namespace softcu::base
