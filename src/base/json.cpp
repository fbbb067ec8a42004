#include "base/json.hpp"

#include "base/quoting.hpp"
#include "base/text.hpp"

namespace softcu::base {

Json Json::string(std::string_view text) { return Json(json_string(text)); }

Json Json::number(unsigned long long value) { return Json(decimal(value)); }

Json Json::array(const std::vector<Json>& elements) {
  Strings items;
  for (const Json& element : elements) items.push_back(element.text_);
  return enclose("[", items, "]");
}

Json Json::object(const Members& members) {
  Strings items;
  for (const auto& [key, value] : members)
    items.push_back(cat(json_string(key), ": ", value.text_));
  return enclose("{", items, "}");
}

Json Json::strings(const Strings& texts) {
  Strings items;
  for (const std::string& text : texts) items.push_back(json_string(text));
  return enclose("[", items, "]");
}

Json Json::enclose(const char* open, const Strings& items, const char* close) {
  if (items.empty()) return Json(cat(open, close));
  return Json(cat(open, "\n  ", replace_all(join(items, ",\n"), "\n", "\n  "), "\n", close));
}

}  // namespace softcu::base
