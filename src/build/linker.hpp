// What softcu does when a compiler runs it as the linker. It rewrites the arguments, runs the real
// linker and reports the result. If the rewritten link fails, it runs the original one instead.
#pragma once

#include "base/text.hpp"

namespace softcu::build {

// `softcu build` passes its settings to each link through these environment variables.
constexpr const char* log_variable = "SOFTCU_BUILD_LOG";
constexpr const char* libraries_variable = "SOFTCU_BUILD_LIBRARIES";

/// The folder of libsoftcu.a in the installation prefix or wheel that holds `binary`, which is the
/// softcu command or the Python extension; "" if there is none.
std::string archive_folder_of(const std::string& binary);

/// `own_name` is the name that softcu was run under, one of `linker_names`. Returns the exit code.
int run_as_linker(std::string_view own_name, const base::Strings& arguments);

}  // namespace softcu::build
