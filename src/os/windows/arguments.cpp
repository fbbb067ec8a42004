// This is a separate file so that only the softcu command links against shell32.
#include "os/command.hpp"
#include "os/windows/win32.hpp"

// This header must be included after windows.h.
#include <shellapi.h>

namespace softcu::os {

/// Ignores `main`'s arguments, which are in the system's code page and cannot spell every name.
base::Strings program_arguments(int /*count*/, char** /*words*/) {
  int count = 0;
  wchar_t** words = ::CommandLineToArgvW(::GetCommandLineW(), &count);
  base::Strings arguments;
  for (int index = 1; words != nullptr && index < count; ++index) {
    arguments.push_back(narrow(words[index]));
  }
  ::LocalFree(words);
  return arguments;
}

}  // namespace softcu::os
