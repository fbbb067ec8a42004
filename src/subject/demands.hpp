// A subject's needs as they meet one machine: what each file asks the loader for, and gets.
#pragma once

#include "subject/needs.hpp"
#include "subject/process.hpp"

namespace softcu::subject {

/// All that one subject asks of one soname.
struct Demand {
  std::string soname;
  Use::How how = Use::How::linked;  ///< The strongest of its uses
  std::vector<Link> links;          ///< One for each user

  base::Strings imports;
  base::Strings lookups;  ///< Names that it may look up
  base::Strings versions;
  base::Strings foreign_imports;

  /// Other sonames that its users also try. Any of them would do as well.
  base::Strings alternatives;

  /// For a file that a library opens and that lies beside it, that file.
  std::string neighbour;

  bool is_essential = false;
  bool is_optional = true;  ///< Every use of it is
  bool is_implied = true;   ///< Only the catalog says that it is needed
};

struct Demands {
  std::vector<Demand> libraries;

  /// Every other request of the subject's: for libraries outside the catalog, and for sonames that
  /// it merely tries beside one that it links.
  std::vector<Link> other_links;
};

/// `host` is the process that loads a package or a shared library. Of alternative builds, only
/// `build` counts.
Demands demands_of(const Needs& needs, const std::string& build, Loader& loader,
                   const Process& host);

/// The names of a subject's alternative builds, newest first; just "" if it has none.
base::Strings builds_of(const Needs& needs);

}  // namespace softcu::subject
