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
int build_command(const Arguments& arguments);
int doctor_command(const Arguments& arguments);
int compare_command(const Arguments& arguments);

/// `words` are the command line after the program's name. `own_command` starts the command again,
/// for the doctor's probes; without it they look for a program named softcu.
int run(const base::Strings& words, const base::Strings& own_command = {});

}  // namespace softcu::cli
