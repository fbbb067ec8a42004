// Makes the stand-ins for one library's functions. link/stand_in.hpp says how they work.
#pragma once

#include "base/range.hpp"
#include "base/text.hpp"

namespace softcu::build {

struct StandIns {
  std::string soname;
  base::Strings functions;
  std::optional<int> absent;  ///< Nothing if no failure status is known
  int cuda_major = 0;

  // The rest is for a library with a table. Its stand-ins call the file that its entry points
  // opened.

  std::string api;     ///< The table's name
  base::Range majors;  ///< Those whose library has this soname

  /// The table's functions. The object defines these too, and gives way to the entry points. So a
  /// call of any function brings it into the link, and a weak reference finds its stand-in.
  base::Strings tabled;

  /// The functions are those of NVIDIA's static runtime, and the link wraps each.
  bool is_built_in = false;
};

/// A link that names this symbol with -u takes the object, whether or not anything calls it.
std::string anchor_of(const StandIns& stand_ins);

/// The bytes of a static library.
std::string archive_of(const StandIns& stand_ins);

}  // namespace softcu::build
