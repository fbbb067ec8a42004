#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace softcu::os {

/// A copy of environment variables.
class Environment {
 public:
  using Variables = std::vector<std::pair<std::string, std::string>>;

  /// This process's variables. There are none in a set-uid process, whose environment an attacker
  /// may choose. On Windows, which ignores their case, the names are in capitals.
  static Environment current();

  void set(std::string_view name, std::string_view value);

  /// "" when unset.
  std::string_view get(std::string_view name) const;

  Variables starting_with(std::string_view start) const;

 private:
  Variables variables_;
};

/// While this object exists, softcu on this thread reads the variables as they were at its
/// construction. That protects a search from a setenv in another thread, which may reallocate
/// `environ`. Construct it under the lock that guards setenv, such as Python's GIL. It does nothing
/// on Windows, which locks the environment itself.
class FrozenEnvironment {
 public:
  FrozenEnvironment();
  ~FrozenEnvironment();
  FrozenEnvironment(const FrozenEnvironment&) = delete;
  FrozenEnvironment& operator=(const FrozenEnvironment&) = delete;

 private:
  std::vector<char*> entries_;
  [[maybe_unused]] char** outer_ = nullptr;
};

/// Whether the process is set-uid or similar, so that the user who started it must not control what
/// it loads.
bool is_privileged();

/// Parses an on/off variable: "0", "false", "no", "off" and "" are off, in any letter case.
bool is_on(std::string_view value);

/// One variable of Environment::current().
std::string_view variable(const char* name);

inline bool switch_is_on(const char* name) { return is_on(variable(name)); }

void write_to_stderr(std::string_view text);

}  // namespace softcu::os
