#include "os/environment.hpp"

#include "os/path.hpp"

namespace softcu::os {

void Environment::set(std::string_view name, std::string_view value) {
  for (auto& [key, old_value] : variables_) {
    if (!same_name(key, name)) continue;
    old_value = value;
    return;
  }
  variables_.emplace_back(name, value);
}

std::string_view Environment::get(std::string_view name) const {
  for (const auto& [key, value] : variables_) {
    if (same_name(key, name)) return value;
  }
  return {};
}

Environment::Variables Environment::starting_with(std::string_view start) const {
  Variables found;
  for (const auto& variable : variables_) {
    if (base::starts_with(variable.first, start)) found.push_back(variable);
  }
  return found;
}

bool is_on(std::string_view value) {
  const std::string word = base::lower(base::trim(value));
  return !(word.empty() || word == "0" || word == "false" || word == "no" || word == "off");
}

}  // namespace softcu::os
