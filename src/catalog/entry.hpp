#pragma once

#include <cstdint>
#include <string_view>

namespace softcu::catalog {

enum class Kind : std::uint8_t { library, headers, static_library, bitcode, program };

/// A string for fields that are seldom read. It is half the size of a string_view, which matters
/// because the catalog is linked into every program.
struct RareText {
  const char* text = nullptr;

  constexpr bool empty() const { return text == nullptr; }
  constexpr operator std::string_view() const { return empty() ? "" : text; }
};

/// What is known of one component. Lists are separated by spaces.
struct Entry {
  enum Trait : std::uint32_t {
    in_toolkit = 1U << 0U,  ///< NVIDIA's toolkit has it; the others are released on their own
    toolkit_versioned = 1U << 1U,  ///< Its version starts with the toolkit's, as 12.4.127 does
    in_driver = 1U << 2U,          ///< It comes with the driver, and serves every CUDA major
    needs_no_driver = 1U << 3U,
    file_hides_version = 1U << 4U,  ///< The numbers in its file name are not its version
    optional_part = 1U << 5U,       ///< The main library of its family can start without it
    added_later = 1U << 6U,         ///< Earlier releases with the same soname lack it
    probes_driver = 1U << 7U,       ///< It needs no driver, but opens one if it can; see majors.def
    in_rocm = 1U << 8U,             ///< It is AMD's, and its version starts with the ROCm major
    internal = 1U << 9U,            ///< Only other libraries use it
    major_versioned = 1U << 10U,    ///< Its version starts with the CUDA major
    own_versioned = 1U << 11U,      ///< It has its own version numbers; see majors.def
    soname_hides_version = 1U << 12U,  ///< The number in its soname is unrelated to its version
    release_in_soname = 1U << 13U,     ///< Its soname has the release: libnvrtc-builtins.so.12.4
    emits_ptx = 1U << 14U,
    the_driver = 1U << 15U,
    wheel_for_any_major = 1U << 16U,  ///< Its wheel's name has no -cuNN suffix
    links_nvrtcs_output = 1U << 17U,  ///< It cannot link the output of a newer NVRTC
    linux_only = 1U << 18U,
  };

  std::string_view name;
  Kind kind = Kind::library;
  std::uint32_t traits = 0;

  /// A library's file name between "lib" and ".so"; the whole file name for the other kinds.
  std::string_view file;

  RareText dll;  ///< The start of the DLL's name, if that differs from `file`

  std::string_view wheel;  ///< The wheel's name without "-cuNN", which goes last or replaces "%"
  RareText package;        ///< Its name in conda and in version.json, then any older names

  /// The header that defines its version, then the prefix of the MAJOR, MINOR and PATCH macros.
  RareText version_macros;

  /// The main library of its family, a group of libraries that must all be of one release. For
  /// example, cublasLt's is cublas.
  RareText family;

  /// Libraries that it opens by bare name while it runs, and cannot work without.
  RareText companions;

  /// Libraries that it opens by bare name for some of its work.
  RareText helpers;

  /// Libraries that it should match, of which the first one found counts. A library prefers the
  /// copy that the other library uses, as nvJitLink prefers cuSPARSE's. Headers, bitcode and
  /// programs prefer a copy of the other library's release.
  RareText follows;

  /// Variables that customarily name its folder.
  RareText home_variables;

  constexpr bool is(Trait trait) const { return (traits & trait) != 0; }
};

}  // namespace softcu::catalog
