#include "load/loader.hpp"

#include "discover/dlls.hpp"
#include "discover/inspect.hpp"
#include "os/exit_guard.hpp"
#include "os/loader.hpp"
#include "os/platform.hpp"
#include "os/shortage.hpp"

namespace softcu::loading {
namespace {

using base::cat;
using resolve::Candidate;

std::string key_of(const resolve::Request& request) {
  // For relinked code the pinned major is left out of the key. Its modules pass CUDA handles to
  // each other, so a pin that is set later must not give some of them another library.
  const int pin = request.built_for != 0 ? 0 : request.pinned_major;
  return cat(request.entry->name, " ", base::decimal(pin), " ", base::decimal(request.built_for),
             " ", request.min_version.text());
}

std::optional<Library> loaded_before(const std::string& key) {
  for (const Record* record = notes().newest(); record != nullptr; record = record->older) {
    if (record->kind != Record::library) continue;
    const std::vector<std::string_view> fields = record->fields();
    if (fields[0] != key) continue;
    const std::vector<std::string_view> warnings = base::split(fields[6], '\n');
    return Library{{std::string(fields[1]), std::string(fields[2]), std::string(fields[3]),
                    base::Version(fields[4])[0], std::string(fields[5]),
                    base::Strings(warnings.begin(), warnings.end())},
                   record->handle};
  }
  return std::nullopt;
}

bool is_within_bounds(const Library& library, const resolve::Request& request) {
  if (!request.has_bounds()) return true;
  const int major = catalog::stack_of(*request.entry).is_self_contained
                        ? base::Version(library.version)[0]
                        : library.cuda_major;
  const std::string soname = discover::soname_of(binary::Image(library.path), library.path);
  return (major == 0 || request.majors.contains(major)) &&
         resolve::is_within(soname, request.soname_numbers);
}

/// Finds an earlier load that satisfies the request. Earlier releases of softcu look loads up by a
/// key without bounds, so the first load is recorded under that plain key. If its library is
/// outside this request's bounds, the bounds are appended to `key`, and the request gets its own
/// record.
std::optional<Library> loaded_before(const resolve::Request& request, std::string& key) {
  std::optional<Library> known = loaded_before(key);
  if (!known || is_within_bounds(*known, request)) return known;
  for (const base::Range range : {request.majors, request.soname_numbers}) {
    key += cat(" ", base::decimal(range.first), "-", base::decimal(range.last));
  }
  return loaded_before(key);
}

void note_loaded(const std::string& key, const Library& library) {
  notes().append(
      Record::library,
      {key, library.name, library.path, library.version, base::decimal(library.cuda_major),
       library.source, base::join(library.warnings, "\n")},
      library.handle);
}

/// Records the chosen files in the journal. This fails if another thread has recorded a decision
/// since the search began, and the caller must then search again.
bool publish(const Search& search, const resolve::Resolution& resolution) {
  base::Strings paths;
  for (const Candidate* member : resolution.libraries()) {
    if (!member->loaded) paths.push_back(member->path);
  }
  return paths.empty() || decisions().append_after(search.basis(), Record::chosen, paths);
}

void* open(const Candidate& candidate) {
  if (!candidate.loaded) trace(cat("loading ", candidate.path));
  os::OpenedLibrary opened = os::open_library(candidate.path);
  for (const auto& [name, soname] : catalog::forgotten_links) {
    if (opened.handle != nullptr || name != candidate.entry->name) continue;
    os::open_for_all(soname);
    opened = os::open_library(candidate.path);
  }
  if (opened.handle == nullptr && os::shortage() == 0) {
    if constexpr (os::is_windows) {
      const std::string missing = discover::missing_dll(this_machine(), candidate.path);
      if (!missing.empty()) opened.problem = "it " + discover::missing_dll_text(missing);
    }
    trace(opened.problem);
    decisions().append(Record::broken, {candidate.path, opened.problem});
  }
  return opened.handle;
}

/// Opens the required libraries, then the helpers. Returns the choice's handle, or null if a
/// required library fails to open.
void* open_all(const resolve::Resolution& resolution) {
  const os::Unobtrusive unobtrusive;
  const os::ExitGuard exit_guard;
  const os::ForkGuard fork_guard;
  void* chosen = nullptr;
  for (const Candidate* member : resolution.required) {
    void* handle = open(*member);
    if (handle == nullptr) return nullptr;
    if (member == resolution.choice) chosen = handle;
  }
  for (const Candidate* helper : resolution.helpers) {
    // Stop at the first failure. A later helper may need this one, and the dynamic loader would
    // then supply a copy from some other installation.
    if (open(*helper) == nullptr) break;
  }
  return chosen;
}

/// If the library needs a driver and there is none, stores the reason as the last error. The
/// library's own calls will fail with only a status code, and the program may then ask softcu why.
void remember_missing_driver(Search& search, const catalog::Entry& entry) {
  if (entry.is(catalog::Entry::needs_no_driver) || search.resolver().driver().driver() != nullptr)
    return;
  resolve::Request request;
  request.entry = catalog::named("cuda");
  const resolve::Resolution resolution = search.resolver().resolve(request);
  remember({resolution.cause, resolution.fix});
}

}  // namespace

Result<Library> load_library(const resolve::Request& request) {
  if (request.entry->kind != catalog::Kind::library) {
    return Error{
        cat(catalog::title(*request.entry), " is no shared library, so it cannot be loaded"),
        "find gives its path"};
  }

  // This loop ends: each repeat has marked a file as broken or lost a race to another thread's
  // decision, and there are only so many of either.
  for (;;) {
    if (std::optional<Error> error = why_disabled()) return std::move(*error);
    std::string key = key_of(request);
    if (std::optional<Library> known = loaded_before(request, key)) return std::move(*known);
    Search search;
    const resolve::Resolution resolution = search.resolve(request);
    if (resolution.choice == nullptr) return Error{resolution.cause, resolution.fix};
    if (!publish(search, resolution)) continue;
    if (void* handle = open_all(resolution)) {
      // All required libraries are open, so any shortage affected only an optional helper.
      os::forget_shortage();
      Library library{component_of(resolution), handle};
      note_loaded(key, library);
      if (request.built_for != 0) remember_missing_driver(search, *request.entry);
      return library;
    }
    if (std::optional<Error> error = shortage_error()) return std::move(*error);
  }
}

Result<Library> load_soname(const std::string& soname) {
  if (std::optional<Error> error = why_disabled()) return std::move(*error);
  trace(cat("loading ", soname));
  const os::ExitGuard exit_guard;
  const os::OpenedLibrary opened = os::open_library(soname);
  if (opened.handle == nullptr) {
    return Error{opened.problem,
                 cat("install ", soname, ", or add its folder to ", os::library_path_variable)};
  }
  return Library{{soname, soname, "", 0, "the dynamic loader", {}}, opened.handle};
}

void remember(const Error& error) { keep_as_last_error(error.message()); }

}  // namespace softcu::loading
