#pragma once

#include "base/json.hpp"
#include "cli/commands.hpp"

namespace softcu::cli {

/// To stdout, as it is. Gives an exit code, since a full disk must not pass for success.
int print(std::string_view bytes);
int print(const base::Json& json);

/// For text that a script may read back, such as a path: escaped only on a terminal.
int print_exact(std::string_view text);

void warn(const base::Strings& warnings);

/// To stderr; with --json, to stdout too. Gives `failed`.
int report(const Error& error, const Arguments& arguments);

base::Json json_of(const Error& error);

/// Without its warnings.
base::Json::Members members_of(const Component& component);

}  // namespace softcu::cli
