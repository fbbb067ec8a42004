#include "discover/inspect.hpp"

#include "discover/system.hpp"
#include "os/path.hpp"

namespace softcu::discover {
namespace {

using base::cat;
using catalog::Kind;

void set_flaw(Candidate& candidate, Flaw flaw, std::string text) {
  candidate.flaw = flaw;
  candidate.flaw_text = std::move(text);
}

Flaw flaw_of(binary::ReadError error) {
  if (error == binary::ReadError::wrong_processor) return Flaw::wrong_processor;
  return error == binary::ReadError::truncated ? Flaw::truncated : Flaw::damaged;
}

void inspect_library(Candidate& candidate) {
  binary::Image image(candidate.path);
  candidate.soname = soname_of(image, candidate.path);
  if (image.error() != binary::ReadError::none) {
    return set_flaw(candidate, flaw_of(image.error()), image.problem());
  }
  if (!image.is_shared_library()) return set_flaw(candidate, Flaw::damaged, "is no shared library");
  // A DLL may be renamed after it is linked, as the driver's is.
  const catalog::Entry* named = catalog::parse_library_name(image.soname()).entry;
  const bool is_another_library = named != candidate.entry && (named != nullptr || !os::is_windows);
  if (!image.soname().empty() &&
      (is_another_library || is_mislabelled(candidate.path, image.soname()))) {
    return set_flaw(candidate, Flaw::mislabelled, cat("is really ", image.soname()));
  }
  candidate.needed = image.needed();
  // Windows would look for these by bare name in the middle of a call, and crash without them.
  for (const std::string& name : image.delay_loaded()) {
    const catalog::Entry* entry = catalog::parse_library_name(name).entry;
    if (entry != nullptr && !entry->is(catalog::Entry::in_driver)) candidate.needed.push_back(name);
  }
  candidate.search_path = image.search_path();
  candidate.has_rpath = image.search_path_is_rpath();
  // WSL's driver is a thin layer over Windows' own, with no more code than a stub.
  if (os::file_name(candidate.real_folder) == "stubs" ||
      (!is_wsl_folder(candidate.path) && image.is_stub())) {
    set_flaw(candidate, Flaw::stub, "is a stub, made only for linking");
  }
}

void inspect_program(Candidate& candidate) {
  if (!os::status(candidate.path).executable) {
    return set_flaw(candidate, Flaw::damaged, "is not executable");
  }
  if (os::read_start(candidate.path, 2) == "#!") return;
  const binary::Image image(candidate.path);
  if (image.error() != binary::ReadError::none)
    set_flaw(candidate, flaw_of(image.error()), image.problem());
}

void inspect_data(Candidate& candidate, const std::string& path) {
  const os::File file(path);
  const std::string start = file.read(0, 8);
  const Kind kind = candidate.entry->kind;
  const std::string subject =
      kind == Kind::headers ? cat("has a ", candidate.entry->file, " that ") : "";
  if (!file.problem().empty()) {
    set_flaw(candidate, Flaw::damaged, cat(subject, "cannot be read: ", file.problem()));
  } else if (start.empty()) {
    set_flaw(candidate, Flaw::damaged, cat(subject, "is an empty file"));
  } else if (kind == Kind::static_library && start != "!<arch>\n" && start != "!<thin>\n") {
    set_flaw(candidate, Flaw::damaged, "is no static library");
  } else if (kind == Kind::bitcode && !base::starts_with(start, "BC\xc0\xde") &&
             !base::starts_with(start, "\xde\xc0\x17\x0b")) {
    set_flaw(candidate, Flaw::damaged, "is not LLVM bitcode");
  }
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
  switch (candidate.entry->kind) {
    case Kind::library:
      return inspect_library(candidate);
    case Kind::program:
      return inspect_program(candidate);
    case Kind::headers:
      return inspect_data(candidate, os::child(candidate.path, candidate.entry->file));
    default:
      return inspect_data(candidate, candidate.path);
  }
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
