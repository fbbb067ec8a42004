// A child process that does what its first argument says.
#include "os/command.hpp"
#include "os/windows/win32.hpp"

int main(int argc, char** argv) {
  using namespace softcu;
  const base::Strings words = os::program_arguments(argc, argv);
  if (words.empty()) return 2;
  if (words[0] == "crash") ::RaiseException(STATUS_ACCESS_VIOLATION, 0, 0, nullptr);
  while (words[0] == "flood") os::write_to_stdout(std::string(1000, 'x'));
  os::write_to_stdout(base::join({words.begin() + 1, words.end()}, "\n"));
  return 7;
}
