#include "os/environment.hpp"

#include <sys/auxv.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "base/text.hpp"

namespace softcu::os {
namespace {

thread_local char** frozen;

char** entries() { return is_privileged() ? nullptr : frozen != nullptr ? frozen : environ; }

}  // namespace

bool is_privileged() { return ::getauxval(AT_SECURE) != 0; }

/// Copying the pointers is enough, since setenv never frees the strings. If the caller holds no
/// lock, this quick copy is no riskier than one getenv.
FrozenEnvironment::FrozenEnvironment() : outer_(frozen) {
  constexpr std::size_t usual_most = 256;
  entries_.reserve(usual_most);
  for (char** entry = entries(); entry != nullptr && *entry != nullptr; ++entry)
    entries_.push_back(*entry);
  entries_.push_back(nullptr);
  frozen = entries_.data();
}

FrozenEnvironment::~FrozenEnvironment() { frozen = outer_; }

Environment Environment::current() {
  const FrozenEnvironment snapshot;
  Environment environment;
  for (char** entry = entries(); entry != nullptr && *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    environment.variables_.emplace_back(text.substr(0, text.find('=')), base::after(text, "="));
  }
  return environment;
}

std::string_view variable(const char* name) {
  const std::size_t size = std::strlen(name);
  for (char** entry = entries(); entry != nullptr && *entry != nullptr; ++entry) {
    if (std::strncmp(*entry, name, size) == 0 && (*entry)[size] == '=') return *entry + size + 1;
  }
  return "";
}

void write_to_stderr(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

}  // namespace softcu::os
