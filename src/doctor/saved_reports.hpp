// Reads doctor reports as they come back from many machines.
#pragma once

#include <functional>
#include <map>

#include "base/text.hpp"

namespace softcu::doctor {

/// What one report says, as things to compare: "driver", "nvrtc", "nvrtc path" and so on.
using Facts = std::map<std::string, std::string>;

inline std::string path_fact(const std::string& component) { return component + " path"; }

/// Calls `take` with the machine's name and facts for each report in a file, and gives a line for
/// each that is broken. Reports may follow one another or stand in an array; launchers' labels
/// before each line, and their messages in between, are understood. So are framed reports.
base::Strings read_reports(std::string_view bytes, const std::string& file_name,
                           const std::function<void(std::string machine, const Facts&)>& take);

}  // namespace softcu::doctor
