// Reads doctor reports as they come back from many machines.
#pragma once

#include <functional>
#include <map>

#include "base/text.hpp"

namespace softcu::doctor {

/// What one report says, as things to compare: "driver", "nvrtc", "nvrtc path" and so on.
using Facts = std::map<std::string, std::string>;

inline std::string path_fact(const std::string& component) { return component + " path"; }

/// Calls `take` with the machine's name and facts for each report in a file, and returns a message
/// for each broken report. Reports may follow one another, stand in a JSON array or be framed
/// (frames.hpp). Job launchers' labels before each line, and their messages in between, are
/// skipped.
base::Strings read_reports(std::string_view bytes, const std::string& file_name,
                           const std::function<void(std::string machine, const Facts&)>& take);

}  // namespace softcu::doctor
