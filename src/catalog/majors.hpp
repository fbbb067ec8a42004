// Each vendor's stack of libraries, its majors, and what version numbers say about them.
#pragma once

#include <optional>

#include "catalog/catalog.hpp"

namespace softcu::catalog {

/// A row of majors.def, which says what each fact means.
struct Major {
  int number = 0;
  std::string_view drivers, oldest_gpu, new_gpus, ptx_versions, first_versions, wheel_suffix,
      wheel_folder, wheels_inside, in_no_wheel, libraries_inside, probes_driver_from, releases;
};

struct Stack {
  std::string_view name;
  Span<Major> majors;

  /// Each installation stands alone: its libraries take their parts from their own folder, a
  /// process can hold only one, and no driver or other installation has a say in its major.
  bool is_self_contained;

  std::string_view install_advice;  ///< Empty where pip serves

  /// The nearest row, for a major that has none.
  const Major& row(int major) const;
};

extern const Stack cuda;
const Stack& stack_of(const Entry& entry);

/// CUDA's, in majors.def.
int oldest_major();
int newest_major();

/// Whether a number could be a CUDA major, today's or a later one.
bool is_cuda_major(unsigned long long number);

/// The value for a key in a list of KEY=VALUE pairs; "" if it has none.
std::string_view value_in(std::string_view pairs, std::string_view key);

/// The newest CUDA that a driver version runs; empty if it is newer than any that is known.
base::Version cuda_of_driver(const base::Version& driver);

/// The first driver branch that runs a CUDA major, or one of its minors; 0 if that is not known.
int minimum_driver_for(int cuda_major, int minor = 0);

/// The newest release with wheels that is of the same major and no newer; empty if there is none.
base::Version published_release(const base::Version& release);

/// The newest major, up to `limit`, for which a library has a wheel with that ABI number; else 0.
int newest_major_with(const Entry& entry, int abi_number, int limit);

/// What the numbers in a library's name say of its version; empty where they are no part of it.
base::Version version_in(const LibraryName& name);

/// The ABI number that a file's name gives, as the 9 of libcudnn.so.9; nothing if it gives none.
std::optional<int> abi_number(const LibraryName& name);

/// The CUDA major that a version, or the start of one, belongs to; 0 if it does not tell. For a
/// library with numbers of its own that is a guess, since a later major may keep them.
int major_of(const Entry& entry, const base::Version& version);
int major_of(const LibraryName& name);

/// False if the first number of a version, which its soname has too, rules a CUDA major out.
bool fits_major(const Entry& entry, const base::Version& version, int major);

}  // namespace softcu::catalog
