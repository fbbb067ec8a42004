// What a subject needs of CUDA. A subject is a program, a shared library or a Python package that
// somebody else built. Its files are read, never run.
//
// Needs do not depend on which CUDA libraries the machine has. So they can be stored, and a plan
// can be made from them later without reading the subject again.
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
    opened,   ///< Named in a string constant. Of several names for one library, one is enough
    parts,    ///< The binary is a renamed copy of this library, and opens the library's parts
  };

  std::string soname;
  How how = How::linked;

  /// The symbols that the binary imports from the library. If it opens the library instead, the
  /// function names among its string constants, which it may look up.
  base::Strings symbols;
  base::Strings versions;  ///< The symbol versions that it demands

  /// The binary can do without the library, for example because the name seems to come from one of
  /// NVIDIA's static libraries that is linked into it.
  bool is_optional = false;
};

struct Binary {
  Linkage linkage;
  std::uint64_t size = 0;
  std::vector<Use> uses;

  /// Symbols with "cuda" in their names that the binary imports from other libraries. Such a
  /// function may pass one of CUDA's structs; see `foreign_struct_in`.
  base::Strings foreign_imports;

  /// If the package has a variant of this file for each CUDA release, the release of this variant,
  /// such as "128". Only one release's needs have to be met.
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

  /// The files that are loaded directly, in order. For a package, only those that lead to CUDA.
  base::Strings roots;

  /// The roots and the libraries that they load. Left out are the catalog's libraries, and system
  /// libraries that do not use CUDA.
  std::vector<Binary> binaries;
  std::vector<Stamp> stamps;

  /// The subject finds CUDA at run time, through cuda.pathfinder or softcu, ahead of the loader.
  bool searches_itself = false;

  /// The user did not name this package. It is merely installed, and may never be imported.
  bool is_incidental = false;

  bool uses_cuda() const;

  /// The paths of the RECORD files of the distributions that a package comes from.
  base::Strings records() const;
};

/// A program or a shared library. For a script, the interpreter that its "#!" line names.
Result<Needs> read_file(const discover::Machine& machine, const std::string& path);

/// A Python package in `machine.python_path`, by its import name or its distribution's name.
Result<Needs> read_package(const discover::Machine& machine, const std::string& name);

/// Reads whatever the user named. A name that has a slash, or is an existing file, is a file. The
/// soname of a library in the catalog stands for a program that opens that library. Any other name
/// is a Python package or, failing that, a program on PATH.
Result<Needs> read_subject(const discover::Machine& machine, const std::string& name);

struct EnvironmentNeeds {
  std::vector<Needs> packages;  ///< Those that use CUDA, other than NVIDIA's own and softcu
  std::vector<Error> errors;    ///< One for each package that could not be read
};

/// Every package in `machine.python_path`.
EnvironmentNeeds read_environment(const discover::Machine& machine);

/// Whether none of the stamped files has changed. If one has, the subject must be read again.
bool is_current(const Needs& needs);

constexpr std::size_t largest_stored_needs = std::size_t{16} << 20U;

base::Json to_json(const Needs& needs);

/// Fails on anything that `to_json` of this release would not have written.
Result<Needs> needs_from_json(std::string_view text);

}  // namespace softcu::subject
