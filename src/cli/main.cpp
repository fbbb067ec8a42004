#include <exception>

#include "build/linker.hpp"
#include "build/real_linker.hpp"
#include "cli/commands.hpp"
#include "os/command.hpp"
#include "os/environment.hpp"
#include "os/loader.hpp"
#include "os/path.hpp"

int main(int argc, char** argv) {
  try {
    const softcu::base::Strings words = softcu::os::program_arguments(argc, argv);
    // Under `softcu build`, compilers start this program through links that have a linker's name.
    const std::string_view name = softcu::os::file_name(argc > 0 ? argv[0] : "");
    if (softcu::base::contains(softcu::build::linker_names, name))
      return softcu::build::run_as_linker(name, words);
    return softcu::cli::run(words, {softcu::os::executable_path()});
  } catch (const std::exception& error) {
    for (const char* text : {"error: ", error.what(), "\n"}) softcu::os::write_to_stderr(text);
    return softcu::cli::failed;
  }
}
