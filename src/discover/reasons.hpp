// What is wrong, as codes with fields. resolve/messages.cpp puts them into words.
#pragma once

#include "base/range.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "os/attributes.hpp"

namespace softcu::discover {

struct Candidate;

/// Why a candidate cannot be used.
struct Rejection {
  /// A later code tells more about why a search failed, and is reported before an earlier one. The
  /// comments name the fields that a code has.
  enum Code {
    none,
    wrong_processor,  ///< detail: the binary reader's words
    bridge,           ///< It is one of softcu's own, and would end up calling itself
    stub,
    wrong_soname,    ///< numbers: those that would do
    wrong_major,     ///< major: the one in use
    unusable_major,  ///< numbers: the majors that would do; major: the caller's own, or 0
    driver_too_old,  ///< major: the candidate's; detail: the driver's version; cuda: what it runs
    too_old,         ///< detail: the minimum version
    wsl_shadowed,
    compat_too_old,       ///< detail: the kernel module's version
    compat_wrong_branch,  ///< The same
    compat_wrong_gpu,     ///< detail: the GPU
    module_mismatch,      ///< detail: the kernel module's version
    mislabelled,
    wrong_format,
    unreadable,        ///< detail: the system's reason, or "" for an empty file
    damaged,           ///< detail: the binary reader's words
    truncated,         ///< detail: the same
    opens_bad_driver,  ///< other: that driver
    no_consistent_set,
    foreign_part,         ///< other: a member of its family from another release
    clashes,              ///< other: the library that is loaded
    companion_missing,    ///< detail: its file name
    companion_rejected,   ///< other: the companion; inner: why
    unloadable,           ///< detail: the dynamic loader's reason
    dependency_missing,   ///< detail: its soname; major: the one to install it for
    dependency_rejected,  ///< other: the dependency; inner: why
    dependency_too_old,   ///< other: the dependency; detail: the symbol; alternative: one that has
                          ///< it
  };

  Rejection() = default;
  SOFTCU_NOINLINE Rejection(Code why, std::string_view fact = "", const Candidate* cause = nullptr,
                            int number = 0)
      : code(why), detail(fact), other(cause), major{number} {}

  explicit operator bool() const { return code != none; }

  /// The most telling of its own code and those inside it.
  Code worst() const { return inner.empty() ? code : std::max(code, inner[0].worst()); }

  /// Whether the file is broken, or a driver that it would open.
  bool is_damage() const { return worst() >= mislabelled && worst() <= opens_bad_driver; }

  Code code = none;
  std::string detail;
  const Candidate* other = nullptr;
  int major = 0;
  base::Range numbers;
  base::Version cuda;
  const Candidate* alternative = nullptr;
  std::vector<Rejection> inner;  ///< At most one
};

/// What is wrong with a setting, or with a candidate that can be used all the same.
struct Warning {
  enum Code {
    none,
    list_too_long,    ///< variable
    not_a_folder,     ///< variable, or "" for the program's paths; detail: the path
    not_absolute,     ///< The same
    unknown_release,  ///< other: the library that it is used with
    other_release,    ///< The same
    missing_part,     ///< other: a stranger's copy of the part
    built_for_server,
    built_for_jetson,
    ptx_too_new,     ///< detail: the CUDA that the driver runs
    output_too_new,  ///< The same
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
