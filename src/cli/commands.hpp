// The commands of the softcu program. Each function returns the exit code of the process.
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
int build_command(const Arguments& arguments);
int doctor_command(const Arguments& arguments);
int compare_command(const Arguments& arguments);

/// Carries out a command line. `words` are the arguments after the program's name. `own_command` is
/// how the doctor starts softcu again for a probe; if it is empty, the doctor looks for a program
/// named softcu.
int run(const base::Strings& words, const base::Strings& own_command = {});

}  // namespace softcu::cli
