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

std::string_view variable(const char* name) {
  const char* value = is_privileged() ? nullptr : std::getenv(name);
  return value != nullptr ? value : "";
}

void write_to_stderr(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

}  // namespace softcu::os
