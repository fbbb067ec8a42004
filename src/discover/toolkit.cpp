#include "discover/toolkit.hpp"

#include "discover/conda.hpp"
#include "discover/system.hpp"
#include "os/path.hpp"

namespace softcu::discover {
namespace {

using base::cat;
using base::Strings;
using base::Version;

/// How much of a header to read. The version macros come just after the licence text.
constexpr std::size_t header_start = 8192;
constexpr std::size_t driver_header_start = 16384;

bool drop_suffix(std::string& folder, std::string_view names) {
  for (const std::string_view name : base::split(names, ' ')) {
    if (folder.size() <= name.size()) continue;
    const std::size_t start = folder.size() - name.size();
    if (folder[start - 1] != '/' || !os::same_name(std::string_view(folder).substr(start), name))
      continue;
    folder = os::parent(std::string_view(folder).substr(0, start));
    return true;
  }
  return false;
}

/// Whether a path ends like bin/x64 or lib/arm64. The name x64 alone is not enough, since other
/// software uses it too.
bool is_processor_folder(std::string folder) {
  return drop_suffix(folder, "x64 x86_64 arm64") && drop_suffix(folder, "bin lib");
}

std::string macro_value(std::string_view header, std::string_view name) {
  return Version(base::trim(base::after(header, cat("#define ", name, " ")).substr(0, 40))).text();
}

Version cuda_number_macro(const std::string& header, std::size_t limit, std::string_view name) {
  const auto number = base::parse_decimal(macro_value(os::read_start(header, limit), name));
  return number ? Version::from_cuda_number(static_cast<unsigned>(*number)) : Version();
}

void append(Strings& list, const Strings& more) {
  list.insert(list.end(), more.begin(), more.end());
}

/// The subfolders whose names begin with `start` and hold a version, newest first.
Strings versioned_children(Folders& folders, const std::string& folder, std::string_view start) {
  constexpr std::size_t most = 200;
  Strings found;
  for (const std::string& name : folders.names(folder, start)) {
    if (!version_in_name(name).empty() && found.size() < most)
      found.push_back(os::child(folder, name));
  }
  base::sort_stably(found, [](const std::string& first, const std::string& second) {
    return version_in_name(os::file_name(second)) < version_in_name(os::file_name(first));
  });
  return found;
}

}  // namespace

std::string toolkit_root(const std::string& folder) {
  std::string root = folder;
  if (os::is_windows && is_processor_folder(root)) root = os::parent(root);
  drop_suffix(root, catalog::linux_layout.processor_folder);
  drop_suffix(root, "lib64 lib bin include libdevice");
  drop_suffix(root, "nvvm extras/CUPTI");
  if constexpr (os::is_windows) {
    std::string prefix = root;
    return drop_suffix(prefix, "Library") && is_conda_prefix(prefix) ? prefix : root;
  }
  if (os::file_name(os::parent(root)) == "targets") root = os::parent(os::parent(root));
  // Debian spreads its toolkit over /usr.
  if (base::ends_with(root, "/usr/lib/nvidia-cuda-toolkit") ||
      base::ends_with(root, "/usr/lib/cuda")) {
    return os::parent(os::parent(root));
  }
  // Where /lib is a link to /usr/lib, ld.so.cache lists paths under /lib, but the root is /usr.
  const os::FileStatus merged = os::status(os::child(root, "usr/lib"));
  if (merged.kind == os::FileStatus::Kind::folder &&
      merged.id == os::status(os::child(root, "lib")).id) {
    return os::child(root, "usr");
  }
  // The HPC SDK keeps RELEASE/math_libs/12.5 beside RELEASE/cuda/12.5.
  std::string toolkit = base::replace_all(root, "/math_libs/", "/cuda/");
  return toolkit != root && os::is_folder(toolkit) ? toolkit : root;
}

Strings toolkit_prefixes(Folders& folders, const std::string& root) {
  Strings prefixes = {root};
  if constexpr (os::is_windows) {
    append(prefixes, folders.existing(root, catalog::layout.prefixes));
    return prefixes;
  }
  if (os::file_name(os::parent(root)) == "cuda") {
    const std::string release = os::parent(os::parent(root));
    const std::string_view version = os::file_name(root);
    for (const std::string& sibling :
         {cat(release, "/math_libs/", version), cat(release, "/comm_libs/", version, "/nccl"),
          cat(release, "/comm_libs/", version, "/nvshmem")}) {
      if (os::is_folder(sibling)) prefixes.push_back(sibling);
    }
  }
  for (const std::string& prefix : Strings(prefixes)) {
    append(prefixes, folders.existing(os::child(prefix, "targets"), os::toolkit_targets));
  }
  append(prefixes, folders.existing(root, catalog::layout.prefixes));
  if (os::file_name(root) != "usr") return prefixes;

  append(prefixes, folders.existing(root, "lib/nvidia-cuda-toolkit lib/cuda/nvvm"));
  // NVIDIA's packages for Debian and Red Hat give some libraries a folder for each CUDA major.
  for (const std::string& lib : folders.existing(root, for_processor("lib/* lib64"))) {
    for (const std::string& library : folders.existing(lib, catalog::packages_by_major)) {
      append(prefixes, versioned_children(folders, library, ""));
    }
  }
  for (int major = catalog::newest_major(); major >= catalog::oldest_major(); --major) {
    append(prefixes, folders.existing(root, "include/nvshmem_" + base::decimal(major)));
  }
  return prefixes;
}

Strings hpc_sdk_toolkits(Folders& folders, const std::string& release) {
  if (!os::is_folder(os::child(release, "math_libs"))) return {};
  return versioned_children(folders, os::child(release, "cuda"), "");
}

std::string toolkit_on_path(const Machine& machine) {
  for (const auto folder : os::path_list(machine.environment.get("PATH"))) {
    const std::string nvcc = os::child(folder, cat("nvcc", os::program_suffix));
    if (!os::is_absolute(folder) || !os::is_file(nvcc)) continue;
    // Follow links, since /usr/bin/nvcc may lead into a toolkit. The HPC SDK's nvcc is in
    // RELEASE/compilers/bin, and its root is RELEASE.
    std::string root = toolkit_root(os::parent(os::real_path(nvcc)));
    drop_suffix(root, "compilers");
    return root;
  }
  return "";
}

Strings well_known_toolkits(Folders& folders, const Machine& machine) {
  const std::string top =
      os::is_windows ? os::tidy(machine.environment.get("PROGRAMFILES")) : machine.root;
  Strings roots;
  if (os::is_windows && !os::is_absolute(top)) return roots;
  for (const std::string_view pattern : base::split(catalog::layout.toolkits, ':')) {
    const std::string path = top + for_processor(pattern);
    const std::string_view name = os::file_name(path);
    append(roots, name.back() == '#' ? versioned_children(folders, os::parent(path),
                                                          name.substr(0, name.size() - 1))
                                     : Strings{path});
  }
  return roots;
}

Version listed_version(std::string_view version_json, std::string_view package) {
  if (package.empty()) return {};
  const std::string key = cat("\"", base::replace_all(package, "-", "_"), "\"");
  const std::string_view rest = base::after(version_json, key);
  return Version(base::after(base::after(rest.substr(0, rest.find('}')), "\"version\""), "\""));
}

Version version_in_name(std::string_view folder_name) {
  if (os::is_windows && base::starts_with(folder_name, "v")) folder_name.remove_prefix(1);
  for (const std::string_view word : base::split(folder_name, '-')) {
    Version version(word);
    if (!version.empty() && version.text() == word) return version;
  }
  return {};
}

Version header_version(const std::string& folder, const catalog::Entry& entry) {
  if (entry.is(catalog::Entry::toolkit_versioned)) {
    Version version =
        cuda_number_macro(os::child(folder, "cuda_runtime_api.h"), header_start, "CUDART_VERSION");
    if (!version.empty()) return version;
    return cuda_number_macro(os::child(folder, "cuda.h"), driver_header_start, "CUDA_VERSION");
  }
  const std::vector<std::string_view> words = base::split(entry.version_macros, ' ');
  if (words.empty()) return {};
  const std::string header = os::read_start(os::child(folder, words[0]), header_start);
  const auto part = [&](const char* name) { return macro_value(header, cat(words[1], name)); };
  return Version(cat(part("MAJOR"), ".", part("MINOR"), ".", part("PATCH"), part("PATCHLEVEL")));
}

}  // namespace softcu::discover
