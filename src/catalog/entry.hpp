#pragma once

#include <cstdint>
#include <string_view>

namespace softcu::catalog {

enum class Kind : std::uint8_t { library, headers, static_library, bitcode, program };

/// For facts that are seldom read. It is half the size of a string_view, in every linked program.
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
    file_hides_version = 1U << 4U,     ///< The numbers in its file name are not its version
    optional_part = 1U << 5U,          ///< Its family's leader can start without it
    added_later = 1U << 6U,            ///< Earlier releases with the same soname lack it
    probes_driver = 1U << 7U,          ///< It needs no driver, but opens one; see majors.def
    in_rocm = 1U << 8U,                ///< It is AMD's, and the major in its version is ROCm's
    internal = 1U << 9U,               ///< Only other libraries use it
    major_versioned = 1U << 10U,       ///< Its version starts with the CUDA major
    own_versioned = 1U << 11U,         ///< majors.def has its package's first version in each major
    soname_hides_version = 1U << 12U,  ///< The number in its soname is no part of its version
    release_in_soname = 1U << 13U,     ///< As in libnvrtc-builtins.so.12.4
    emits_ptx = 1U << 14U,
    the_driver = 1U << 15U,
    wheel_for_any_major = 1U << 16U,  ///< Its wheel's name has no suffix
    links_nvrtcs_output = 1U << 17U,  ///< It cannot read that of a newer release
    linux_only = 1U << 18U,
  };

  std::string_view name;
  Kind kind = Kind::library;
  std::uint32_t traits = 0;

  /// A library's file name between "lib" and ".so"; the whole file name for the other kinds.
  std::string_view file;

  RareText dll;  ///< The start of a DLL's name, where that is not `file`

  std::string_view wheel;  ///< Without "-cuNN", which comes last or in place of "%"
  RareText package;        ///< In conda, and in a toolkit's version.json; then older names

  /// A header, then the start of its MAJOR, MINOR and PATCH macros.
  RareText version_macros;

  /// Names the leader of a group of libraries that work only as one release.
  RareText family;

  /// Libraries that it opens by bare name while it runs, and cannot work without.
  RareText companions;

  /// Libraries that it opens by bare name for some of its work.
  RareText helpers;

  /// It goes with the first of these that the machine has. For a library that means the copy which
  /// that one uses; for the other kinds, the same release.
  RareText follows;

  /// Variables that customarily name its folder.
  RareText home_variables;

  constexpr bool is(Trait trait) const { return (traits & trait) != 0; }
};

}  // namespace softcu::catalog
