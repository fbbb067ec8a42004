// Makes the stand-ins for one library's functions. link/stand_in.hpp says how they work.
#pragma once

#include "base/range.hpp"
#include "base/text.hpp"

namespace softcu::build {

struct StandIns {
  std::string soname;
  base::Strings functions;
  std::optional<int> absent;  ///< The status to return if the library is absent, if one is known
  int cuda_major = 0;

  // The remaining fields are for a library that has a table. Its stand-ins call the same file that
  // its entry points have opened.

  std::string api;     ///< The table's name
  base::Range majors;  ///< The CUDA majors whose library has this soname

  /// The table's functions. The object defines weak placeholders for these, which the entry points
  /// override. A call of any function of the library thus pulls the object into the link, so that a
  /// weak reference, which pulls nothing in by itself, still finds its stand-in.
  base::Strings tabled;

  /// The functions are those of NVIDIA's static runtime, and the link wraps each.
  bool is_built_in = false;
};

/// A symbol that forces the object into a link when it is named with -u, even if nothing calls it.
std::string anchor_of(const StandIns& stand_ins);

/// The bytes of a static library.
std::string archive_of(const StandIns& stand_ins);

}  // namespace softcu::build
