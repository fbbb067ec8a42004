// The major versions of CUDA and of ROCm, and how to tell a major from other version numbers.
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

  /// True for ROCm, where each installation stands alone. Its libraries take their dependencies
  /// from their own folder, a process can hold only one installation, and neither the driver nor
  /// another installation affects which major is used.
  bool is_self_contained;

  std::string_view install_advice;  ///< Empty if the advice is to install a wheel with pip

  /// The row for a major, or the nearest row if the major has none.
  const Major& row(int major) const;
};

extern const Stack cuda;
const Stack& stack_of(const Entry& entry);

/// The oldest and the newest CUDA major in majors.def.
int oldest_major();
int newest_major();

/// Whether a number could be a CUDA major, today's or a later one.
bool is_cuda_major(unsigned long long number);

/// The value for a key in a list of KEY=VALUE pairs; "" if it has none.
std::string_view value_in(std::string_view pairs, std::string_view key);

/// The newest CUDA that a driver version runs; empty if the version is empty, or is newer than
/// every driver in majors.def.
base::Version cuda_of_driver(const base::Version& driver);

/// The first driver branch that runs a CUDA major, or one of its minors; 0 if that is not known.
int minimum_driver_for(int cuda_major, int minor = 0);

/// The newest release that has wheels, is of the same major as `release`, and is not newer than it;
/// empty if there is none.
base::Version published_release(const base::Version& release);

/// The newest major, up to `limit`, for which the library has a wheel with this ABI number; 0 if
/// there is none.
int newest_major_with(const Entry& entry, int abi_number, int limit);

/// The part of a library's version that its file name gives; empty if the numbers in the name are
/// unrelated to the version.
base::Version version_in(const LibraryName& name);

/// The ABI number that a file's name gives, as the 9 of libcudnn.so.9; nothing if it gives none.
std::optional<int> abi_number(const LibraryName& name);

/// The CUDA major that a full or partial version belongs to; 0 if it cannot be told. For a library
/// with its own version numbers, such as cuFFT, this is a guess, since a later major may keep them.
int major_of(const Entry& entry, const base::Version& version);
int major_of(const LibraryName& name);

/// Whether a library of this version could belong to a CUDA major. Only the first number, which is
/// also in the soname, is compared. For example, cuFFT 11 cannot belong to CUDA 13.
bool fits_major(const Entry& entry, const base::Version& version, int major);

}  // namespace softcu::catalog
