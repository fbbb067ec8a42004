#include "discover/inspect.hpp"

#include "discover/system.hpp"
#include "os/path.hpp"

namespace softcu::discover {
namespace {

using catalog::Kind;

Rejection read_rejection(const binary::Image& image) {
  const binary::ReadError error = image.error();
  if (error == binary::ReadError::none) return {};
  if (error == binary::ReadError::truncated) return {Rejection::truncated, image.problem()};
  return {
      error == binary::ReadError::wrong_processor ? Rejection::wrong_processor : Rejection::damaged,
      image.problem()};
}

/// Picks a list of numbers out of JSON such as {"driver":[535,570]}. Using the real JSON reader
/// here would add it to every program that links softcu.
std::vector<int> numbers_in(std::string_view json, std::string_view key) {
  const std::string_view list = base::after(base::after(json, key), "[");
  std::vector<int> numbers;
  for (const std::string_view item : base::split(list.substr(0, list.find(']')), ','))
    numbers.push_back(base::Version(base::trim(item))[0]);
  return numbers;
}

Rejection inspect_library(Candidate& candidate) {
  binary::Image image(candidate.path);
  candidate.soname = soname_of(image, candidate.path);
  if (Rejection rejection = read_rejection(image)) return rejection;
  if (!image.is_shared_library()) return Rejection::wrong_format;
  // A DLL may have been renamed after it was linked, as the driver's is. So on Windows, an internal
  // name counts against the file only if it is that of another known library.
  const catalog::Entry* named = catalog::parse_library_name(image.soname()).entry;
  const bool is_another_library = named != candidate.entry && (named != nullptr || !os::is_windows);
  if (!image.soname().empty() &&
      (is_another_library || is_mislabelled(candidate.path, image.soname()))) {
    return {Rejection::mislabelled, image.soname()};
  }
  if (image.exports("softcu_bridge")) return Rejection::bridge;
  candidate.needed = image.needed();
  // Treat delay-loaded CUDA DLLs as dependencies. Otherwise Windows would look for them by bare
  // name in the middle of a call, and crash if it did not find them.
  for (const std::string& name : image.delay_loaded()) {
    const catalog::Entry* entry = catalog::parse_library_name(name).entry;
    if (entry != nullptr && !entry->is(catalog::Entry::in_driver)) candidate.needed.push_back(name);
  }
  candidate.search_path = image.search_path();
  candidate.has_rpath = image.search_path_is_rpath();
  if (candidate.entry->is(catalog::Entry::the_driver)) {
    for (const std::string& note : image.notes("NVIDIA Corporation")) {
      candidate.compat_branches = numbers_in(note, "\"driver\"");
      candidate.compat_brands = numbers_in(note, "\"device\"");
    }
  }
  // WSL's driver has as little code as a stub, so it is exempt from the test by code size.
  const bool is_stub = os::file_name(candidate.real_folder) == "stubs" ||
                       (!candidate.is_wsls && !is_wsl_folder(candidate.path) && image.is_stub());
  return is_stub ? Rejection::stub : Rejection::none;
}

Rejection inspect_program(const std::string& path) {
  if (!os::status(path).executable) return Rejection::wrong_format;
  return os::read_start(path, 2) == "#!" ? Rejection() : read_rejection(binary::Image(path));
}

Rejection inspect_data(Kind kind, const std::string& path) {
  const os::File file(path);
  const std::string start = file.read(0, 8);
  if (start.empty()) return {Rejection::unreadable, file.problem()};
  const bool is_archive = start == "!<arch>\n" || start == "!<thin>\n";
  const bool is_bitcode =
      base::starts_with(start, "BC\xc0\xde") || base::starts_with(start, "\xde\xc0\x17\x0b");
  const bool fits = kind == Kind::headers || (kind == Kind::bitcode ? is_bitcode : is_archive);
  return fits ? Rejection::none : Rejection::wrong_format;
}

}  // namespace

std::string soname_of(const binary::Image& image, const std::string& path) {
  if constexpr (os::is_windows) return base::lower(os::file_name(path));
  return std::string(image.soname().empty() ? os::file_name(path) : image.soname());
}

bool is_mislabelled(std::string_view path, std::string_view soname) {
  const base::Version claimed = catalog::parse_library_name(os::file_name(path)).number;
  const base::Version real = catalog::parse_library_name(soname).number;
  return !claimed.empty() && claimed.size() <= real.size() && claimed[0] != real[0];
}

void inspect(Candidate& candidate) {
  const Kind kind = candidate.entry->kind;
  const std::string file =
      kind == Kind::headers ? os::child(candidate.path, candidate.entry->file) : candidate.path;
  candidate.rejection = kind == Kind::library   ? inspect_library(candidate)
                        : kind == Kind::program ? inspect_program(file)
                                                : inspect_data(kind, file);
}

std::string find_missing_import(const Candidate& user, const Candidate& provider) {
  binary::Image exporter(provider.path);
  if (exporter.error() != binary::ReadError::none) return "";
  for (const binary::Import& import : binary::Image(user.path).imports()) {
    const bool is_providers = import.library.empty()
                                  ? catalog::symbol_owner(import.name) == provider.entry
                                  : import.library == provider.soname;
    if (is_providers && !exporter.exports(import.name)) return import.name;
  }
  return "";
}

}  // namespace softcu::discover
