// A plan says what would make a subject (a prebuilt program, library or Python package) work on a
// machine. Each library that the subject needs gets the first of these outcomes that applies:
//
//  1. Left alone: the dynamic loader already finds a usable copy.
//  2. A real copy: the machine has a library with that soname elsewhere, which has every symbol
//     that the subject imports and suits the driver.
//  3. A bridge: the machine has the library of the other CUDA major, and softcu has a bridge to it
//     that supports all of those symbols.
//  4. Nothing: the need cannot be met, and the plan records why.
//
// A plan is plain data, which src/launch carries out and the doctor reports. Making one loads none
// of the subject's files and writes nothing. plan.cpp describes the algorithm.
#pragma once

#include "discover/reasons.hpp"
#include "subject/needs.hpp"

namespace softcu::subject {

enum class Outcome { left_alone, real_copy, bridge, nothing };

/// Why a need cannot be met. `explain` puts it into words.
struct Failure {
  enum class Code {
    none,
    not_found,
    no_driver,
    other_major,     ///< There is only `other`, and softcu has no bridge to it
    bridges_off,     ///< A bridge to `other` would do, but the options forbid it
    unusable,        ///< The copy at `path` has the soname, but has the flaw in `detail`
    lacks_symbol,    ///< The copy at `path` is too old to have `symbol`
    unknown_symbol,  ///< The bridge to `other` does not know `symbol`
    changed_symbol,  ///< In `other`, `symbol` has changed as `detail` says
    missing_symbol,  ///< `other` does not have `symbol`
    foreign_struct,  ///< `symbol` passes the struct `detail` past the bridge
    not_provided,    ///< The copy at `path` would do, but works only from its own folder
    would_displace,  ///< Providing `other` would change what the subject `detail` loads
  };

  Code code = Code::none;
  std::string symbol;
  std::string detail;
  std::string other;  ///< A soname
  std::string path;   ///< The file that came closest to meeting the need
  std::string fix;    ///< Such as the command that installs the right package

  /// For `unusable`, the reason why the resolver rejects the copy.
  discover::Rejection::Code rejection = discover::Rejection::none;

  std::string wheel{};  ///< The wheel's name, if the fix is to install a missing wheel

  explicit operator bool() const { return code != Code::none; }

  /// Whether the file is too old or a stub. Removing it helps only if there is another copy.
  bool needs_another_copy() const {
    return code == Code::lacks_symbol || rejection == discover::Rejection::stub;
  }
};

struct Decision {
  std::string subject;  ///< The `name` of the `Needs` that this decision is for
  std::string soname;
  std::string user;  ///< The file that needs it
  Use::How how = Use::How::linked;

  /// False where the subject may well work without it, as with a module for one optional library.
  bool is_essential = true;

  /// The subject does not name this library. An NVIDIA library opens it, as most open the driver.
  bool is_implied = false;

  Outcome outcome = Outcome::nothing;
  std::string path;    ///< The file that the subject gets: for a bridge, the bridge's own
  std::string source;  ///< Such as "RUNPATH" if it is left alone, or else "wheel nvidia-cublas"

  base::Strings brings;  ///< For a real copy, the other libraries that it cannot load without

  std::string real_path;  ///< For a bridge, the library that it calls
  std::string real_name;  ///< That library in messages: "cublas 13.1.0 (wheel nvidia-cublas)"

  /// The file that the dynamic loader finds without softcu ("" if none), and the step of its search
  /// that finds it, such as "RUNPATH".
  std::string given_path;
  std::string given_by;
  Failure given_failure;  ///< Why that file is not usable

  Failure failure;  ///< If the outcome is nothing

  bool is_provided() const { return outcome == Outcome::real_copy || outcome == Outcome::bridge; }
};

struct ProvidedFile {
  enum class Role {
    required,  ///< Load it, in this order
    helper,    ///< A library may open it later but can do without it, so it may fail to load
    /// Needed on a search path, but never preloaded: another name for a file, a plug-in, or a
    /// library that a bridge loads at its first call.
    by_name,
  };

  std::string name;  ///< What the loader will be asked for
  std::string path;
  Role role = Role::required;
};

struct Plan {
  std::vector<Decision> decisions;  ///< One for each soname that each subject needs

  /// The files to provide, each name once. A file comes after those that it needs: the driver, its
  /// dependencies and companions, or a bridge's real library. Empty if everything is left alone.
  std::vector<ProvidedFile> files;

  /// Whether every essential need is met.
  bool is_complete() const;
};

struct PlanOptions {
  bool allows_bridges = true;

  /// The CUDA major to prefer for libraries whose soname does not imply one; 0 lets softcu choose.
  int cuda_major = 0;

  /// Also provide one consistent set of the real libraries that no subject is known to need.
  bool adds_whole_set = false;
};

/// Plans for subjects that will share one search path. Packages and shared libraries are assumed to
/// be loaded by `machine.executable`, in a process that already holds `machine.loaded`.
Plan make_plan(const discover::Machine& machine, const std::vector<Needs>& subjects,
               const PlanOptions& options = {});

/// The `Decision::source` of a library that a package finds by itself (`Needs::searches_itself`).
constexpr std::string_view own_search = "its own search";

/// Such as "ctranslate2 opens libcublas.so.12".
std::string describe_need(const Decision& decision);

/// One sentence on the need and on what meets it, or else on why nothing does.
std::string describe(const Decision& decision);

/// Completes "the file ...", for a copy that is `unusable` or `lacks_symbol`.
std::string describe_flaw(const Failure& failure);

/// For a decision whose outcome is nothing.
Error explain(const Decision& decision);

}  // namespace softcu::subject
