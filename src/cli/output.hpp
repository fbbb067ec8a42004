// How the commands print their results, warnings and errors.
#pragma once

#include "base/json.hpp"
#include "cli/commands.hpp"

namespace softcu::cli {

/// Writes to stdout unchanged. It returns an exit code, so that a full disk is not taken for
/// success.
int print(std::string_view bytes);
int print(const base::Json& json);

/// Prints text that a script may read back, such as a path. Control characters are escaped only if
/// stdout is a terminal.
int print_exact(std::string_view text);

void warn(const base::Strings& warnings);

/// Prints an error to stderr, and with --json also to stdout as JSON. It returns `failed`.
int report(const Error& error, const Arguments& arguments);

base::Json json_of(const Error& error);

/// A component's JSON fields, other than its warnings.
base::Json::Members members_of(const Component& component);

}  // namespace softcu::cli
