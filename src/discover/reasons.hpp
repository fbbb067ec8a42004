// The reasons for rejections and warnings, as codes with fields. resolve/messages.cpp turns them
// into sentences.
#pragma once

#include "base/range.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "os/attributes.hpp"

namespace softcu::discover {

struct Candidate;

/// Why a candidate cannot be used.
struct Rejection {
  /// The order matters: when a search fails, it reports the candidate with the latest code, since
  /// that says most about the failure. Each comment names the fields that the code fills in.
  enum Code {
    none,
    wrong_processor,  ///< detail: the ELF or PE reader's message
    bridge,           ///< The file is one of softcu's bridges, which would end up calling itself
    stub,
    wrong_soname,    ///< numbers: the acceptable ABI numbers
    wrong_major,     ///< major: the one in use
    unusable_major,  ///< numbers: the acceptable majors; major: the caller's own, or 0
    driver_too_old,  ///< major: the candidate's; detail: the driver's version; cuda: what it runs
    too_old,         ///< detail: the minimum version
    wsl_shadowed,
    compat_too_old,       ///< detail: the kernel module's version
    compat_wrong_branch,  ///< detail: the kernel module's version
    compat_wrong_gpu,     ///< detail: the GPU
    module_mismatch,      ///< detail: the kernel module's version
    mislabelled,
    wrong_format,
    unreadable,        ///< detail: the system's reason, or "" for an empty file
    damaged,           ///< detail: the ELF or PE reader's message
    truncated,         ///< detail: the ELF or PE reader's message
    opens_bad_driver,  ///< other: the truncated driver that it would open
    no_consistent_set,
    foreign_part,         ///< other: a member of its family from another release
    clashes,              ///< other: the library that is loaded
    companion_missing,    ///< detail: its file name
    companion_rejected,   ///< other: the companion; inner: why
    unloadable,           ///< detail: the dynamic loader's reason
    dependency_missing,   ///< detail: its soname; major: the one to install it for
    dependency_rejected,  ///< other: the dependency; inner: why
    /// other: the dependency; detail: the missing symbol; alternative: a copy that has the symbol.
    dependency_too_old,
  };

  Rejection() = default;
  SOFTCU_NOINLINE Rejection(Code why, std::string_view fact = "", const Candidate* cause = nullptr,
                            int number = 0)
      : code(why), detail(fact), other(cause), major{number} {}

  explicit operator bool() const { return code != none; }

  /// The most informative code, which is the latest, of this rejection and those nested in it.
  Code worst() const { return inner.empty() ? code : std::max(code, inner[0].worst()); }

  /// Whether the cause is a broken file: this one, a dependency, or a driver that it would open.
  bool is_damage() const { return worst() >= mislabelled && worst() <= opens_bad_driver; }

  Code code = none;
  std::string detail;
  const Candidate* other = nullptr;
  int major = 0;
  base::Range numbers;
  base::Version cuda;
  const Candidate* alternative = nullptr;
  std::vector<Rejection> inner;  ///< Why `other` was rejected. It has at most one element.
};

/// A problem that does not stop the search: a setting that was ignored, or a doubt about a
/// candidate that is still usable. Each comment names the fields that the code fills in.
struct Warning {
  enum Code {
    none,
    list_too_long,    ///< variable
    not_a_folder,     ///< variable, or "" for the program's paths; detail: the path
    not_absolute,     ///< As for not_a_folder
    unknown_release,  ///< other: the library that it is used with
    other_release,    ///< As for unknown_release
    missing_part,     ///< other: another installation's copy of the part
    built_for_server,
    built_for_jetson,
    ptx_too_new,     ///< detail: the CUDA that the driver runs
    output_too_new,  ///< As for ptx_too_new
  };

  explicit operator bool() const { return code != none; }

  Code code = none;
  const Candidate* candidate = nullptr;
  const Candidate* other = nullptr;
  std::string detail{};
  std::string_view variable{};
};

using Warnings = std::vector<Warning>;

}  // namespace softcu::discover
