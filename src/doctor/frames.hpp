// An encoding of the report that survives a job launcher which cuts and interleaves the output of
// its tasks.
//
// The report is split into short lines, called frames. Each has the report's id, its own number and
// a checksum, so it can be recognised anywhere in the output. A launcher's cut may still ruin the
// line that it falls in. Every fifth line is therefore the XOR of the four before it, and can
// restore any one of them. Five lines are shorter than the smallest buffer that a launcher is known
// to cut at, so a group of five loses at most one line.
#pragma once

#include <cstdint>

#include "base/text.hpp"

namespace softcu::doctor {

/// Returns the lines, each with its newline. `id` must differ from that of every other report.
base::Strings frames_of(std::string_view report, std::uint64_t id);

struct FramedReports {
  base::Strings whole;  ///< In the order of their first lines
  std::size_t incomplete = 0;
};

FramedReports read_frames(std::string_view text);

}  // namespace softcu::doctor
