// A form of the report that survives a launcher which cuts and interleaves its tasks' output.
//
// The report is split into short lines. Each says which report and which part it is, and has a
// checksum, so it can be found wherever it lands. A launcher's cut may still ruin the line that it
// falls in. Every fifth line is therefore the XOR of the four before it, which restores any one of
// them. Five lines are shorter than the smallest buffer that a launcher is known to cut at.
#pragma once

#include <cstdint>

#include "base/text.hpp"

namespace softcu::doctor {

/// The lines, each with its end. `id` must differ from that of every other report.
base::Strings frames_of(std::string_view report, std::uint64_t id);

struct FramedReports {
  base::Strings whole;  ///< In the order of their first lines
  std::size_t incomplete = 0;
};

FramedReports read_frames(std::string_view text);

}  // namespace softcu::doctor
