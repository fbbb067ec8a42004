// What somebody else's program or package needs of CUDA. The subject is read, never run.
//
// Needs say nothing of the machine's CUDA libraries, so they can be stored, and a plan can be made
// from them later without reading the subject again.
#pragma once

#include <cstdint>
#include <softcu/softcu.hpp>

#include "base/json.hpp"
#include "discover/machine.hpp"
#include "subject/linkage.hpp"

namespace softcu::subject {

/// One binary's use of one library in the catalog.
struct Use {
  enum class How {
    linked,
    delayed,  ///< Linked, but Windows loads it only at its first call
    opened,   ///< Its name is in the binary's text. Of several names for one library, one is enough
    parts,    ///< The binary is a renamed copy of this library, and opens the library's parts
  };

  std::string soname;
  How how = How::linked;

  /// Those that it imports. For a library that it opens, names in its text that it may look up.
  base::Strings symbols;
  base::Strings versions;  ///< The symbol versions that it demands

  /// The name seems to come from one of NVIDIA's static libraries, which can do without it.
  bool is_optional = false;
};

struct Binary {
  Linkage linkage;
  std::uint64_t size = 0;
  std::vector<Use> uses;

  /// Imports from other libraries that have CUDA in their name, and so may pass its structs.
  base::Strings foreign_imports;

  /// Where a package has one file for each CUDA release, this file's release, such as "128". One
  /// release is enough.
  std::string build;
};

/// Tells whether a file or folder has changed.
struct Stamp {
  std::string path;
  std::uint64_t size = 0;
  std::uint64_t modified = 0;
};

struct Needs {
  enum class Kind { program, library, package };

  std::string name;  ///< As the user gave it; a distribution's name for one from an environment
  Kind kind = Kind::program;
  base::Strings modules;  ///< A package's top-level import names

  /// The files that are loaded first, in order. A package's are only those that lead to CUDA.
  base::Strings roots;

  /// The roots, and the files below them that belong to the package or use CUDA.
  std::vector<Binary> binaries;
  std::vector<Stamp> stamps;

  /// The subject finds CUDA at run time, through cuda.pathfinder or softcu, ahead of the loader.
  bool searches_itself = false;

  /// Nobody named it: it is merely installed in the environment, and may never be imported.
  bool is_incidental = false;

  bool uses_cuda() const;

  /// The RECORD of each distribution that a package comes from.
  base::Strings records() const;
};

/// A program or a shared library. For a script, the interpreter that its "#!" line names.
Result<Needs> read_file(const discover::Machine& machine, const std::string& path);

/// A Python package in `machine.python_path`, by its import name or its distribution's name.
Result<Needs> read_package(const discover::Machine& machine, const std::string& name);

/// A word with a slash, or one that names a file, is a file. A soname of the catalog's stands for a
/// program that opens it. Any other word is a package, or else a program on PATH.
Result<Needs> read_subject(const discover::Machine& machine, const std::string& name);

struct EnvironmentNeeds {
  std::vector<Needs> packages;  ///< Those that use CUDA, other than NVIDIA's own and softcu
  std::vector<Error> errors;    ///< One for each package that could not be read
};

/// Every package in `machine.python_path`.
EnvironmentNeeds read_environment(const discover::Machine& machine);

/// Whether every stamp still holds. If not, read the subject again.
bool is_current(const Needs& needs);

constexpr std::size_t largest_stored_needs = std::size_t{16} << 20U;

base::Json to_json(const Needs& needs);

/// Fails on anything that `to_json` of this release would not have written.
Result<Needs> needs_from_json(std::string_view text);

}  // namespace softcu::subject
