// Applies a subject's needs (needs.hpp) to one machine. The subject is loaded into a simulated
// process, to learn which CUDA libraries each file asks the dynamic loader for and what it gets.
// The requests are then grouped by soname, as one `Demand` each.
#pragma once

#include "subject/needs.hpp"
#include "subject/process.hpp"

namespace softcu::subject {

/// Everything that one subject requires of one soname. Its "users" are the files that ask for it.
struct Demand {
  std::string soname;
  Use::How how = Use::How::linked;  ///< The strongest of its uses; `linked` is the strongest
  std::vector<Link> links;          ///< One for each user

  base::Strings imports;
  base::Strings lookups;  ///< Functions that the users may look up at run time
  base::Strings versions;
  base::Strings foreign_imports;

  /// Other sonames of the same library that the users also try. Opening any one of them is enough.
  base::Strings alternatives;

  /// If an NVIDIA library opens this soname and has such a file beside it, the path of that file.
  std::string neighbour;

  bool is_essential = false;
  bool is_optional = true;  ///< Every use of the soname is optional
  bool is_implied = true;   ///< No binary names it; only the catalog says that it is needed
};

struct Demands {
  std::vector<Demand> libraries;

  /// The subject's other requests: for libraries outside the catalog, and for a soname that a file
  /// may open although it links another soname of the same library.
  std::vector<Link> other_links;
};

/// `host` is the process that would load the subject, if that is a package or a shared library. If
/// the subject has alternative builds, only the one named `build` is loaded.
Demands demands_of(const Needs& needs, const std::string& build, Loader& loader,
                   const Process& host);

/// The names of a subject's alternative builds, newest first; just "" if it has none.
base::Strings builds_of(const Needs& needs);

}  // namespace softcu::subject
