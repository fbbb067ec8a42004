#include "load/search.hpp"

#include <cerrno>

#include "base/quoting.hpp"
#include "os/exit_guard.hpp"
#include "os/loader.hpp"
#include "os/shared_text.hpp"
#include "os/shortage.hpp"

namespace softcu::loading {
namespace {

using base::cat;

constexpr const char* major_variable = "SOFTCU_CUDA_MAJOR";

/// Loads the driver to ask which CUDA version it runs. cuDriverGetVersion works without cuInit, so
/// this does not initialise CUDA.
base::Version ask_driver(const std::string& path) {
  trace(cat("loading ", path, " to learn its version"));
  const os::ExitGuard exit_guard;
  const os::ForkGuard fork_guard;
  void* handle = os::open_library(path).handle;
  void* function = handle != nullptr ? os::find_symbol(handle, "cuDriverGetVersion") : nullptr;
  int number = 0;
  if (function == nullptr || reinterpret_cast<int (*)(int*)>(function)(&number) != 0) return {};
  return number > 0 ? base::Version::from_cuda_number(static_cast<unsigned>(number))
                    : base::Version();
}

Error unknown_name(std::string_view name, bool headers) {
  if (const catalog::Entry* entry = headers ? catalog::lookup(name, false) : nullptr) {
    return {cat(entry->name, " has no headers that softcu knows"), ""};
  }
  constexpr std::size_t longest_shown = 80;
  return {cat("no component is named \"", name.substr(0, longest_shown), "\""),
          cat("the nearest names are ", base::join(catalog::nearest_names(name), ", "))};
}

std::optional<Error> pin(resolve::Request& request, std::string_view value,
                         std::string_view origin) {
  if (request.pinned_major != 0 || value.empty() || value == "0") return std::nullopt;
  const unsigned long long major = base::parse_decimal(value).value_or(0);
  if (!catalog::is_cuda_major(major)) {
    return Error{cat(origin, " gives \"", value, "\" as the CUDA major"),
                 cat("give one whole number from ", base::decimal(catalog::oldest_major()), " up")};
  }
  request.pinned_major = static_cast<int>(major);
  request.pinned_by = origin;
  return std::nullopt;
}

}  // namespace

discover::Machine this_machine(const Record* basis) {
  discover::Machine machine;
  machine.environment = os::Environment::current();
  machine.loaded = os::loaded_objects();
  // A set-uid program must not search beside itself: an attacker could hard-link it into a folder
  // full of their own libraries.
  if (!os::is_privileged()) {
    machine.executable = os::executable_path();
    machine.binary = os::own_library_path();
    if (machine.binary.empty()) machine.binary = machine.executable;
  }
  machine.search_path = os::own_search_path();
  machine.system_folder = os::system_folder();
  machine.ask_driver = ask_driver;
  bool is_configured = false;
  bool has_python_path = false;
  base::Strings failed;
  for (const Record* record = basis; record != nullptr; record = record->older) {
    const std::vector<std::string_view> fields = record->fields();
    if (record->kind == Record::configuration && !std::exchange(is_configured, true)) {
      machine.program_paths.assign(fields.begin() + 1, fields.end());
    } else if (record->kind == Record::python_path && !std::exchange(has_python_path, true)) {
      machine.python_path.assign(fields.begin(), fields.end());
    } else if (record->kind == Record::broken) {
      machine.broken.emplace_back(fields[0], fields[1]);
      failed.emplace_back(fields[0]);
    } else if (record->kind == Record::chosen) {
      // Chosen files count as loaded even before they are open, so that racing threads agree.
      // Loading stops at a broken file, so the files after that one do not count.
      for (const std::string_view path : fields) {
        if (base::contains(failed, path)) break;
        base::add_once(machine.loaded, std::string(path));
      }
    }
  }
  return machine;
}

Result<resolve::Request> make_request(std::string_view name, const Query& query) {
  resolve::Request request;
  request.entry = catalog::lookup(name, query.headers);
  if (request.entry == nullptr) return unknown_name(name, query.headers);
  request.min_version = base::Version(query.min_version);
  if (request.min_version.text() != query.min_version) {
    return Error{cat("\"", query.min_version, "\" is no version"),
                 "give numbers and dots, such as 9.10"};
  }
  const Record* configuration = current_configuration();
  const catalog::LibraryName file = catalog::parse_library_name(name);
  request.bound_by(file);
  const std::pair<std::string, std::string_view> pins[] = {
      {std::to_string(query.cuda_major), "the query"},
      {std::to_string(catalog::major_of(file)), "the file name"},
      {configuration != nullptr ? std::string(configuration->fields()[0]) : "",
       "softcu::configure"},
      {std::string(base::trim(os::variable(major_variable))), major_variable},
  };
  for (const auto& [value, origin] : pins) {
    if (std::optional<Error> error = pin(request, value, origin)) return std::move(*error);
  }
  return request;
}

std::optional<Error> why_disabled() {
  if (os::switch_is_on("SOFTCU_DISABLE")) {
    return Error{"CUDA is switched off by SOFTCU_DISABLE", "unset SOFTCU_DISABLE"};
  }
  if (os::process_block().forked_mid_load) {
    return Error{"this process was forked while its parent was loading CUDA",
                 "fork before or after the first CUDA call, or start the child with exec"};
  }
  return std::nullopt;
}

std::optional<Error> shortage_error() {
  if (os::shortage() == 0) return std::nullopt;
  if (os::shortage() == EINTR) {
    return Error{"signals kept interrupting the process while it looked for CUDA",
                 "block the signal during the first CUDA call; the next call tries again"};
  }
  return Error{
      cat("the process ran short while it looked for CUDA: ", os::error_text(os::shortage())),
      "free some, or raise the limit with ulimit; the next call tries again"};
}

Search::Search(Start start) : basis_(decisions().newest()) {
  os::forget_shortage();
  begin(start);
}

void Search::begin(Start start) {
  discover::Machine machine = this_machine(basis_);
  if (start == from_memory) machine.kept_listings = os::shared_text(os::ProcessBlock::listings);
  passes_.emplace_back(std::move(machine));
}

resolve::Resolution Search::resolve(resolve::Request request) {
  resolve::Resolution resolution;
  request.judge_all |= tracing();
  std::optional<Error> error = why_disabled();
  if (!error) {
    resolution = resolver().resolve(request);
    if (resolution.choice == nullptr && index().folders().has_trusted()) {
      begin(afresh);
      resolution = resolver().resolve(request);
    }
    // After a shortage even a successful search is discarded, since it may have missed a better
    // copy.
    error = shortage_error();
  }
  if (error) {
    resolution = {};
    resolution.cause = std::move(error->cause);
    resolution.fix = std::move(error->fix);
  } else if (const std::optional<std::string> listings = index().folders().to_keep()) {
    os::set_shared_text(os::ProcessBlock::listings, *listings);
  }
  if (tracing()) trace(explain(resolution, request));
  return resolution;
}

std::string Search::explain(const resolve::Resolution& resolution,
                            const resolve::Request& request) {
  std::string text = base::printable(resolve::explanation(resolution, request, index().warnings()));
  if (resolution.choice != nullptr) return text;
  return cat(text, "\n", Error{resolution.cause, resolution.fix}.message(), "\n");
}

Component component_of(const resolve::Resolution& resolution) {
  const discover::Candidate& choice = *resolution.choice;
  return {std::string(choice.entry->name),
          choice.path,
          choice.version.text(),
          choice.cuda_major,
          choice.source,
          resolve::texts_of(resolution.warnings)};
}

bool tracing() { return os::switch_is_on("SOFTCU_DEBUG"); }

void trace(std::string_view text) {
  if (!tracing()) return;
  std::string lines;
  for (const std::string_view line : base::split(text, '\n')) lines += cat("softcu: ", line, "\n");
  os::write_to_stderr(base::printable(lines));
}

}  // namespace softcu::loading
