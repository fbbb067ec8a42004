// Merges the releases of a library into the text of its API table.
#pragma once

#include <deque>
#include <string>

#include "reader.hpp"

namespace scan {

/// `releases` must be in ascending order. A library that comes with the driver has no builds for
/// different majors, so its rows are never split by major.
std::string format_table(const std::deque<Release>& releases, const Recipe& recipe,
                         bool comes_with_driver);

}  // namespace scan
