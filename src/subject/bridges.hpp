// The bridges that this installation of softcu has, and whether one can safely serve a binary.
//
// A bridge is a shared library with the soname and the symbols of one CUDA major, which calls the
// library of another. link/bridges.cmake builds them.
#pragma once

#include "discover/machine.hpp"
#include "resolve/resolver.hpp"

namespace softcu::subject {

/// Returns the path of a file under lib/softcu in the installation prefix or wheel that softcu runs
/// from, or "" if the file is not there.
std::string own_file(const discover::Machine& machine, std::string_view name);

struct Bridge {
  const catalog::Entry* entry;
  std::string soname;
  int built_for;
  std::string path;  ///< The bridge's own file. Only on Windows is it named after the soname
};

/// Looks for the bridge with this soname in the installation that holds `machine.binary`, which is
/// the softcu command or the Python extension.
std::optional<Bridge> find_bridge(const discover::Machine& machine, std::string_view soname);

/// The request that the bridge will make to the resolver when it looks for the real library.
resolve::Request request_of(const Bridge& bridge);

/// What keeps a bridge from serving a binary.
struct Obstacle {
  enum Kind { unknown_symbol, changed_symbol, missing_symbol, foreign_struct };

  Kind kind;
  std::string symbol;
  std::string detail;  ///< What has changed, or the struct's name
};

/// Finds the first of `symbols` that the bridge cannot pass on. `symbols` are those that a binary
/// takes from the bridged library, and `real` is the library that the bridge would call.
std::optional<Obstacle> first_obstacle(const Bridge& bridge, const discover::Candidate& real,
                                       const base::Strings& symbols);

/// Looks for an imported C++ function of a non-NVIDIA library that passes a struct whose layout
/// differs between CUDA majors, such as cudaDeviceProp. That library would fill the struct in with
/// its own major's layout, and the call does not go through the bridge, so nothing would convert
/// it.
std::optional<Obstacle> foreign_struct_in(const base::Strings& imports);

}  // namespace softcu::subject
