// Each command gives the process's exit code.
#pragma once

#include "cli/arguments.hpp"

namespace softcu::cli {

enum Exit { fine = 0, failed = 1, misused = 2 };

int find_command(const Arguments& arguments);
int explain_command(const Arguments& arguments);
int list_command(const Arguments& arguments);
int compile_command(const Arguments& arguments);
int run_command(const Arguments& arguments);
int env_command(const Arguments& arguments);

/// The whole command line, without the program's name.
int run(const base::Strings& words);

}  // namespace softcu::cli
