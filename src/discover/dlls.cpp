#include "discover/dlls.hpp"

#include "binary/pe.hpp"
#include "os/path.hpp"

namespace softcu::discover {
namespace {

using base::cat;
using base::Version;

/// NVIDIA's driver version is the last five digits of the DLL's file version: 32.0.15.8108 is
/// 581.08.
Version driver_version(const Version& file_version) {
  if (file_version.size() < 4 || file_version[3] > 9999) return {};
  const int number = file_version[2] % 10 * 10'000 + file_version[3];
  if (number < 10'000) return {};
  const std::string digits = base::decimal(number);
  return Version(cat(digits.substr(0, 3), ".", digits.substr(3)));
}

}  // namespace

Version dll_version(const catalog::Entry& entry, const std::string& path) {
  const binary::VersionResource resource = binary::Pe(path).version();
  if (entry.is(catalog::Entry::in_driver)) return driver_version(resource.file_version);
  // The file versions of the toolkit's DLLs all start with 6.14.11, so take the version from the
  // description.
  Version version(base::after(resource.description, "Version "));
  // nvFatbin's description has the version of the driver that it was built with, so ignore a number
  // that cannot be a CUDA release.
  const bool is_release = catalog::is_cuda_major(static_cast<unsigned>(version[0]));
  return is_release || !entry.is(catalog::Entry::toolkit_versioned) ? version : Version();
}

bool is_api_set(std::string_view name) {
  return base::starts_with(name, "api-ms-") || base::starts_with(name, "ext-ms-");
}

std::string missing_dll(const Machine& machine, const std::string& path) {
  constexpr std::size_t most_files = 200;
  base::Strings seen;
  for (const std::string& loaded : machine.loaded)
    seen.push_back(base::lower(os::file_name(loaded)));
  base::Strings files = {path};
  for (std::size_t next = 0; next < std::min(files.size(), most_files); ++next) {
    const binary::Pe file(files[next]);
    for (const std::string& name : file.needed()) {
      if (base::contains(seen, name) || is_api_set(name) || os::has_folder(name) ||
          catalog::parse_library_name(name).entry != nullptr) {
        continue;
      }
      seen.push_back(name);
      const std::string beside = os::child(os::parent(path), name);
      const std::string programs = os::child(os::parent(machine.executable), name);
      if (os::is_file(beside)) {
        files.push_back(beside);
      } else if (os::is_absolute(programs) && os::is_file(programs)) {
        files.push_back(programs);
      } else if (!os::is_file(os::child(machine.system_folder, name))) {
        return name;
      }
    }
  }
  return "";
}

std::string missing_dll_text(const std::string& name) {
  return cat("needs ", name, ", which is not beside it, beside the program or in System32");
}

std::string missing_dll_advice(const std::string& name, const std::string& user) {
  for (const char* start : {"msvcp", "vcruntime", "vcomp", "concrt"}) {
    if (base::starts_with(name, start)) return "install Microsoft's Visual C++ Redistributable";
  }
  return cat("put ", name, " into ", os::parent(user));
}

}  // namespace softcu::discover
