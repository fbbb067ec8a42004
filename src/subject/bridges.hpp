// The bridges that this installation of softcu has, and whether one can safely serve a binary.
//
// A bridge is a shared library with the soname and the symbols of one CUDA major, which calls the
// library of another. link/bridges.cmake builds them.
#pragma once

#include "discover/machine.hpp"
#include "resolve/resolver.hpp"

namespace softcu::subject {

/// A file under lib/softcu in the prefix or the wheel that softcu runs from; "" if it is not there.
std::string own_file(const discover::Machine& machine, std::string_view name);

struct Bridge {
  const catalog::Entry* entry;
  std::string soname;
  int built_for;
  std::string path;  ///< Of its own file, which has the soname as its name only on Windows
};

/// Looks beside `machine.binary`: the softcu command, or the Python extension.
std::optional<Bridge> find_bridge(const discover::Machine& machine, std::string_view soname);

/// What the bridge itself will ask the resolver for.
resolve::Request request_of(const Bridge& bridge);

/// What keeps a bridge from serving a binary.
struct Obstacle {
  enum Kind { unknown_symbol, changed_symbol, missing_symbol, foreign_struct };

  Kind kind;
  std::string symbol;
  std::string detail;  ///< What has changed, or the struct's name
};

/// `symbols` are those that the binary takes from this library, and `real` is what the bridge
/// calls.
std::optional<Obstacle> first_obstacle(const Bridge& bridge, const discover::Candidate& real,
                                       const base::Strings& symbols);

/// A C++ function of some other library that passes a struct which differs between the majors. That
/// library would fill it in for its own major, where no bridge can convert it.
std::optional<Obstacle> foreign_struct_in(const base::Strings& imports);

}  // namespace softcu::subject
