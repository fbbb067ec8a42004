#include "os/environment.hpp"

#include <sys/auxv.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/text.hpp"

namespace softcu::os {

bool is_privileged() { return ::getauxval(AT_SECURE) != 0; }

Environment Environment::current() {
  Environment environment;
  if (is_privileged() || environ == nullptr) return environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    environment.variables_.emplace_back(text.substr(0, text.find('=')), base::after(text, "="));
  }
  return environment;
}

void Environment::set(std::string_view name, std::string_view value) {
  for (auto& [key, old_value] : variables_) {
    if (key != name) continue;
    old_value = value;
    return;
  }
  variables_.emplace_back(name, value);
}

std::string_view Environment::get(std::string_view name) const {
  for (const auto& [key, value] : variables_) {
    if (key == name) return value;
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

std::string_view variable(const char* name) {
  const char* value = is_privileged() ? nullptr : std::getenv(name);
  return value != nullptr ? value : "";
}

void write_to_stderr(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

}  // namespace softcu::os
