#include <exception>

#include "cli/commands.hpp"
#include "os/command.hpp"
#include "os/environment.hpp"
#include "os/loader.hpp"

int main(int argc, char** argv) {
  try {
    return softcu::cli::run(softcu::os::program_arguments(argc, argv),
                            {softcu::os::executable_path()});
  } catch (const std::exception& error) {
    for (const char* text : {"error: ", error.what(), "\n"}) softcu::os::write_to_stderr(text);
    return softcu::cli::failed;
  }
}
