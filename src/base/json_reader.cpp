#include "base/json_reader.hpp"

#include "base/decoding.hpp"
#include "base/text.hpp"

namespace softcu::base {
namespace {

using Kind = JsonValue::Kind;

class Reader {
 public:
  Reader(std::string_view text, std::size_t& position) : text_(text), at_(position) {}

  bool value(JsonValue& result, int depth) {
    if (depth > JsonValue::deepest) return false;
    if (take('{')) return children(result, Kind::object, '}', depth);
    if (take('[')) return children(result, Kind::array, ']', depth);
    result.kind = Kind::scalar;
    if (take('"')) return string(result.text);
    const std::size_t end = std::min(text_.find_first_of(",]} \t\n", at_), text_.size());
    const std::string_view word = text_.substr(at_, end - at_);
    const bool is_number =
        !word.empty() && word.find_first_not_of("0123456789+-.eE") == std::string_view::npos;
    if (!is_number && word != "true" && word != "false" && word != "null") return false;
    at_ = end;
    if (word == "null") result.kind = Kind::null;
    if (word != "null") result.text = word;
    return true;
  }

 private:
  bool take(char wanted) {
    at_ = std::min(text_.find_first_not_of(" \t\n", at_), text_.size());
    if (at_ == text_.size() || text_[at_] != wanted) return false;
    ++at_;
    return true;
  }

  bool children(JsonValue& result, Kind kind, char closer, int depth) {
    result.kind = kind;
    if (take(closer)) return true;
    do {
      JsonValue& child = result.children.emplace_back();
      if (kind == Kind::object && !(take('"') && string(child.key) && take(':'))) return false;
      if (!value(child, depth + 1)) return false;
    } while (take(','));
    return take(closer);
  }

  std::optional<unsigned> code_unit() {
    const std::string digits = lower(text_.substr(at_, 4));
    unsigned code = 0;
    for (const char digit : digits) {
      const std::size_t number = std::string_view("0123456789abcdef").find(digit);
      if (number == std::string_view::npos) return std::nullopt;
      code = code * 16 + static_cast<unsigned>(number);
    }
    at_ += digits.size();
    return digits.size() == 4 ? std::optional(code) : std::nullopt;
  }

  bool unicode_escape(std::string& result) {
    std::optional<unsigned> code = code_unit();
    if (code && (*code & 0xfc00U) == 0xd800 && text_.substr(at_, 2) == "\\u") {
      at_ += 2;
      const std::optional<unsigned> low = code_unit();
      code = low ? std::optional(join_surrogates(*code, *low)) : std::nullopt;
    }
    if (!code) return false;
    const bool is_lone_byte = (*code & 0xffff00U) == 0xdc00;  // See json_string.
    is_lone_byte ? result.push_back(static_cast<char>(*code & 0xffU)) : append_utf8(result, *code);
    return true;
  }

  bool string(std::string& result) {
    constexpr std::string_view escapes = "\"\\/bfnrt";
    constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
    while (at_ < text_.size() && text_[at_] != '\n') {
      const char letter = text_[at_++];
      if (letter == '"') return true;
      if (letter != '\\') {
        result += letter;
      } else if (at_ < text_.size() && text_[at_] == 'u') {
        ++at_;
        if (!unicode_escape(result)) return false;
      } else {
        const std::size_t index =
            at_ < text_.size() ? escapes.find(text_[at_]) : std::string_view::npos;
        if (index == std::string_view::npos) return false;
        result += meanings[index];
        ++at_;
      }
    }
    return false;
  }

  std::string_view text_;
  std::size_t& at_;
};

}  // namespace

const JsonValue& JsonValue::operator[](std::string_view name) const {
  for (const JsonValue& child : children) {
    if (child.key == name) return child;
  }
  static const JsonValue& absent = *new JsonValue;  // Never destroyed
  return absent;
}

std::optional<JsonValue> read_json(std::string_view text, std::size_t& position) {
  JsonValue value;
  if (!Reader(text, position).value(value, 0)) return std::nullopt;
  return value;
}

}  // namespace softcu::base
