// On its own, so that only the command links against shell32.
#include "os/command.hpp"
#include "os/windows/win32.hpp"

// It must follow windows.h.
#include <shellapi.h>

namespace softcu::os {

/// `main` gets them in the system's code page, which cannot spell every name.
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
