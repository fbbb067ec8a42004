// What only the softcu command does: write files, and start programs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "os/environment.hpp"

namespace softcu::os {

/// Those of `main` after the program's name, in UTF-8.
base::Strings program_arguments(int count, char** words);

// Those that give a string give "" on success, and else the system's reason.

inline std::string larger_than(std::size_t limit) {
  return base::cat("it is larger than ", base::decimal(limit >> 20U), " MiB");
}

/// Also reads pipes; "-" is standard input. Fails past `limit` bytes.
std::string read_whole(const std::string& path, std::size_t limit, std::string& bytes);

/// A regular file is replaced at once, so a failure leaves the old one whole. It keeps its mode.
std::string write_whole(const std::string& path, std::string_view bytes);

std::string write_to_stdout(std::string_view bytes);
bool stdout_is_terminal();

/// With its parents, for this user alone. POSIX only.
std::string make_folder(const std::string& path);

/// Whether it belongs to this user or to root, and is not open to everyone. With `may_be_shared`, a
/// folder like /tmp passes, in which users cannot touch each other's files. POSIX only.
bool is_private_folder(const std::string& path, bool may_be_shared);

/// A folder under TMPDIR or /tmp that only this user can have filled; "" if none can be made. POSIX
/// only.
std::string private_temporary_folder();

/// Makes or replaces a symbolic link, atomically. POSIX only: Windows keeps links from most users.
std::string place_link(const std::string& target, const std::string& link);

/// As a shell would find it, but never in the working directory on Windows; "" if it would not.
std::string find_program(const std::string& name);

/// The same, for another value of PATH. POSIX only.
std::string find_program_on(std::string_view folders, const std::string& name);

/// Replaces this process, with some variables set. It returns only on failure. Windows cannot, so
/// there it waits for the program, and exits with its code.
std::string execute(const base::Strings& command, const Environment::Variables& variables);

}  // namespace softcu::os
