// softcu as a compiler's linker: it rewrites the link, runs the real linker, and reports the
// result.
#pragma once

#include "base/text.hpp"

namespace softcu::build {

// `softcu build` talks to its links through these.
constexpr const char* log_variable = "SOFTCU_BUILD_LOG";
constexpr const char* libraries_variable = "SOFTCU_BUILD_LIBRARIES";

/// The folder of libsoftcu.a in the prefix or the wheel of a program or an extension; "" if it has
/// none.
std::string archive_folder_of(const std::string& binary);

/// `own_name` is one of `linker_names`. Gives the exit code.
int run_as_linker(std::string_view own_name, const base::Strings& arguments);

}  // namespace softcu::build
