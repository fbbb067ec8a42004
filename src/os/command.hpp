// The system calls that only the softcu command needs: it writes files and starts programs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "os/environment.hpp"

namespace softcu::os {

/// The arguments of `main` after the program's name, in UTF-8.
base::Strings program_arguments(int count, char** words);

// A function below that reads, writes or makes something returns "" on success, and otherwise the
// reason for the failure.

inline std::string larger_than(std::size_t limit) {
  return base::cat("it is larger than ", base::decimal(limit >> 20U), " MiB");
}

/// Also reads pipes; "-" is standard input. Fails past `limit` bytes.
std::string read_whole(const std::string& path, std::size_t limit, std::string& bytes);

/// Replaces a regular file in one step, so a failure leaves the old one whole. The file keeps its
/// mode.
std::string write_whole(const std::string& path, std::string_view bytes);

std::string write_to_stdout(std::string_view bytes);
bool stdout_is_terminal();

/// The width of the terminal that stderr goes to. It is 0 if stderr is no terminal, or if this
/// process is a background job, whose writing would spoil what the user types.
std::size_t stderr_columns();

/// Makes a folder and its missing parents, open to this user alone. POSIX only.
std::string make_folder(const std::string& path);

/// Whether a folder belongs to this user or to root, and not everyone may write to it. With
/// `may_be_shared`, a sticky folder such as /tmp passes too, since users cannot touch each other's
/// files there. POSIX only.
bool is_private_folder(const std::string& path, bool may_be_shared);

/// A folder under TMPDIR or /tmp that only this user can have filled; "" if none can be made. POSIX
/// only.
std::string private_temporary_folder();

/// Makes or replaces a symbolic link, atomically. POSIX only: Windows keeps links from most users.
std::string place_link(const std::string& target, const std::string& link);

/// Finds a program as a shell would, or gives "". On Windows it never searches the working
/// directory.
std::string find_program(const std::string& name);

/// The same, for another value of PATH. POSIX only.
std::string find_program_on(std::string_view folders, const std::string& name);

/// Sets some variables and replaces this process with a program. It returns only on failure, with
/// the reason. Windows cannot replace a process, so there it waits for the program and exits with
/// its code.
std::string execute(const base::Strings& command, const Environment::Variables& variables);

}  // namespace softcu::os
