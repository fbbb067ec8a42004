// What every call from Python into softcu's core needs.
#pragma once

#include <string>
#include <vector>

#include "os/environment.hpp"
#include "parts.hpp"

namespace softcu::python {

/// Paths, and messages that quote them, need not be UTF-8. These convert as os.fsdecode and
/// os.fsencode do.
nb::str to_text(std::string_view text);
nb::list to_texts(const std::vector<std::string>& texts);
std::string from_path(nb::handle path);

void share_python_path();

/// The command that runs the doctor's probes, which is the native softcu inside the package.
/// sys.executable would not do: it may be a frozen application, or a server that embeds Python.
std::vector<std::string> probe_command();

/// Runs `work` without the GIL, after telling the core where this interpreter has its wheels.
template <class Work>
auto searching(Work work) {
  share_python_path();
  const os::FrozenEnvironment environment;
  const WithoutGil without_gil;
  return work();
}

/// Raises softcu.Error.
[[noreturn]] void raise_error(const Error& error);

template <class Value>
Value or_raise(const Result<Value>& result) {
  if (!result) raise_error(result.error());
  return *result;
}

}  // namespace softcu::python
