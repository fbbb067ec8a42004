#include "catalog/majors.hpp"

namespace softcu::catalog {
namespace {

using base::Version;

// clang-format off
#define ROW(major, ...) [] { Major row; row.number = major; __VA_ARGS__; return row; }(),
#define DRIVERS(text) row.drivers = text
#define OLDEST_GPU(text) row.oldest_gpu = text
#define NEW_GPUS(text) row.new_gpus = text
#define PTX_VERSIONS(text) row.ptx_versions = text
#define IN_NO_WHEEL(text) row.in_no_wheel = text
#define FIRST_VERSIONS(text) row.first_versions = text
#define WHEEL_SUFFIX(text) row.wheel_suffix = text
#define WHEEL_FOLDER(text) row.wheel_folder = text
#define WHEELS_INSIDE(text) row.wheels_inside = text
#define LIBRARIES_INSIDE(text) row.libraries_inside = text
#define PROBES_DRIVER_FROM(text) row.probes_driver_from = text
#define RELEASES(text) row.releases = text

#define CUDA_MAJOR ROW
#define ROCM_MAJOR(...)
constexpr Major cuda_majors[] = {
#include "catalog/majors.def"
};
#undef CUDA_MAJOR
#undef ROCM_MAJOR

#define CUDA_MAJOR(...)
#define ROCM_MAJOR ROW
constexpr Major rocm_majors[] = {
#include "catalog/majors.def"
};
// clang-format on

constexpr Stack rocm{"HIP",
                     {std::begin(rocm_majors), std::end(rocm_majors)},
                     true,
                     "install AMD's ROCm, or set ROCM_PATH to a copy"};

Version first_version(const Entry& entry, int major) {
  return Version(value_in(cuda.row(major).first_versions, entry.package));
}

}  // namespace

constexpr Stack cuda{"CUDA", {std::begin(cuda_majors), std::end(cuda_majors)}, false, ""};

const Major& Stack::row(int major) const {
  const Major* found = majors.begin();
  while (found + 1 != majors.end() && found[1].number <= major) ++found;
  return *found;
}

const Stack& stack_of(const Entry& entry) { return entry.is(Entry::in_rocm) ? rocm : cuda; }

int oldest_major() { return cuda_majors[0].number; }
int newest_major() { return std::end(cuda_majors)[-1].number; }

bool is_cuda_major(unsigned long long number) {
  return number < 100 && static_cast<int>(number) >= oldest_major();
}

std::string_view value_in(std::string_view pairs, std::string_view key) {
  while (!pairs.empty()) {
    const std::string_view pair = pairs.substr(0, pairs.find(' '));
    if (pair.substr(0, pair.find('=')) == key) return base::after(pair, "=");
    pairs = base::after(pairs, " ");
  }
  return "";
}

Version cuda_of_driver(const Version& driver) {
  Version runs(driver.empty() ? "" : "10.0");
  for (const Major& row : cuda.majors) {
    for (const std::string_view pair : base::split(row.drivers, ' ')) {
      const int branch = Version(base::after(pair, "="))[0];
      if (driver[0] < branch) return runs;
      runs = Version(pair);
      if (driver[0] == branch) return runs;
    }
  }
  return {};
}

int minimum_driver_for(int cuda_major, int minor) {
  return Version(value_in(cuda.row(cuda_major).drivers,
                          base::cat(base::decimal(cuda_major), ".", base::decimal(minor))))[0];
}

Version published_release(const Version& release) {
  Version found;
  for (const std::string_view pair : base::split(cuda.row(release[0]).releases, ' ')) {
    const Version each(pair);
    if (each[0] == release[0] && !(release.first(2) < each)) found = each;
  }
  return found;
}

int newest_major_with(const Entry& entry, int abi_number, int limit) {
  for (int major = limit; major >= oldest_major(); --major) {
    if (abi_number >= first_version(entry, major)[0]) return major;
  }
  return 0;
}

Version version_in(const LibraryName& name) {
  const bool tells = name.entry != nullptr && !name.entry->is(Entry::soname_hides_version) &&
                     !name.entry->is(Entry::in_driver);
  return tells && abi_number(name) ? name.number : Version();
}

std::optional<int> abi_number(const LibraryName& name) {
  if (name.number.empty()) return std::nullopt;
  // The full file names of some libraries do not start with the ABI number: libcuda.so.550.90.07,
  // libcupti.so.2025.3.1 and libcufile.so.1.13.1.
  const Entry& entry = *name.entry;
  const bool is_other_number =
      entry.is(Entry::in_driver) || entry.is(Entry::file_hides_version)
          ? name.number[0] >= 100
          : entry.is(Entry::soname_hides_version) && name.number.size() > 2;
  return is_other_number ? std::nullopt : std::optional(name.number[0]);
}

int major_of(const Entry& entry, const Version& version) {
  if (entry.is(Entry::major_versioned)) return version[0];
  if (version.empty() || !entry.is(Entry::own_versioned)) return 0;
  Version first;
  for (const Major& row : cuda.majors) {
    first = first_version(entry, row.number);
    // A partial version may be ambiguous: cuSPARSE 12 belongs to CUDA 12 before 12.6, and to CUDA
    // 13 from then on.
    if (version.size() < first.size() && version.agrees_with(first)) return 0;
    if (version < first) return row.number - 1;
  }
  return newest_major() + (version[0] - first[0]);
}

int major_of(const LibraryName& name) {
  return name.entry != nullptr ? major_of(*name.entry, version_in(name)) : 0;
}

bool fits_major(const Entry& entry, const Version& version, int major) {
  if (version.empty()) return true;
  if (!entry.is(Entry::own_versioned))
    return !entry.is(Entry::major_versioned) || version[0] == major;
  return version[0] >= first_version(entry, major)[0] &&
         (major >= newest_major() || version.first(1) < first_version(entry, major + 1));
}

}  // namespace softcu::catalog
