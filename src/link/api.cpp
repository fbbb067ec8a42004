#include "link/api.hpp"

#include <exception>

#include "base/quoting.hpp"
#include "load/known_hangs.hpp"
#include "load/loader.hpp"
#include "os/loader.hpp"

namespace softcu::link {
namespace {

using base::cat;
using base::decimal;

bool is_past_tables(const Api& api) { return api.built_for > api.newest_major; }

std::string own_release(const Api& api) {
  return cat(api.is_rocm ? "HIP " : "CUDA ", decimal(api.built_for));
}

Result<resolve::Request> request_for(const Api& api, int built_for) {
  Query query;
  query.min_version = api.least_version;
  const Result<resolve::Request> made = loading::make_request(api.component, query);
  if (!made) return made.error();
  resolve::Request request = *made;
  request.built_for = built_for;
  request.majors = is_past_tables(api) ? base::Range{built_for}
                                       : base::Range{api.oldest_major, api.newest_major};
  return request;
}

void record_failure(Api& api, const Error& error, const void* configuration) {
  const std::string line = cat(error.cause, error.fix.empty() ? "" : "; fix: ", error.fix);
  api.failure_line = loading::intern(base::printable(base::replace_all(line, "\n", " ")));
  loading::trace(cat(api.component, " is absent: ", api.failure_line.load()));
  api.failed_configuration = configuration;
  api.failure = loading::remember(error);
}

void* open_now(Api& api, const void* configuration) {
  const Result<resolve::Request> request = request_for(api, api.built_for);
  const Result<Library> library = request ? loading::load_library(*request) : request.error();
  if (const auto error = library ? loading::known_hang(*library) : library.error()) {
    record_failure(api, *error, configuration);
    return nullptr;
  }
  if (api.prepare != nullptr) api.prepare(library->handle, loading::intern(library->path));
  api.description =
      loading::intern(cat(library->name, " ", library->version, " (", library->source, ")"));
  api.found_major = api.is_rocm ? base::Version(library->version)[0] : library->cuda_major;
  api.handle = library->handle;
  return library->handle;
}

void* across_majors(Api& api, const char* symbol, bool keeps_abi) {
  const int found = api.found_major;
  const Bridge bridge = api.bridge(symbol, found);
  if (bridge.other_name != nullptr) {
    if (void* address = exact_symbol(api.handle, bridge.other_name)) {
      loading::trace(cat(symbol, " is called ", bridge.other_name, " there"));
      return address;
    }
  }
  if (bridge.adapter != nullptr) {
    loading::trace(cat(symbol, " goes through an adapter"));
    return bridge.adapter;
  }
  void* address = keeps_abi ? exact_symbol(api.handle, symbol) : nullptr;
  if (address != nullptr) return address;
  const std::string own = cat("of ", own_release(api));
  refuse(api, symbol,
         bridge.change != nullptr
             ? cat(own, " cannot be passed to %: the ", bridge.change, " differs")
             : cat(own, " is not in %"));
  return nullptr;
}

}  // namespace

bool would_choose(const Api& api, int built_for, const char* path) noexcept {
  try {
    const Result<resolve::Request> request = request_for(api, built_for);
    if (!request) return false;
    loading::Search search;
    const resolve::Candidate* choice = search.resolve(*request).choice;
    return choice != nullptr && (choice->path == path || choice->id == os::status(path).id);
  } catch (const std::exception&) {
    return false;
  }
}

void* open(Api& api) noexcept {
  if (void* handle = api.handle) return handle;
  const void* configuration = loading::current_configuration();
  if (const char* failure = api.failure;
      failure != nullptr && api.failed_configuration == configuration) {
    loading::set_last_error(failure);
    return nullptr;
  }
  try {
    const os::ForkGuard fork_guard;
    return open_now(api, configuration);
  } catch (const std::exception&) {
    return nullptr;
  }
}

void* exact_symbol(void* handle, const char* symbol) noexcept {
  const os::ForkGuard fork_guard;
  return os::find_symbol(handle, symbol);
}

status refuse(Api& api, const char* symbol, std::string_view why) noexcept {
  try {
    const Error error{cat(symbol, " ", base::replace_all(why, "%", api.description.load())),
                      api.built_for == 0
                          ? "update the driver"
                          : cat("install the newest ", api.component, " for ", own_release(api))};
    loading::trace(error.cause);
    loading::remember(error);
  } catch (const std::exception&) {
    loading::set_last_error(nullptr);
  }
  if (api.note_error != nullptr) api.note_error(api.unsupported);
  return api.unsupported;
}

Lookup look_up(Api& api, const SymbolHead& head) noexcept {
  const char* symbol = head.name();
  void* handle = open(api);
  if (handle == nullptr) return {nullptr, api.absent};
  try {
    const int found = api.found_major;
    void* address = nullptr;
    if (api.built_for != 0 && found != 0 && found != api.built_for && !is_past_tables(api)) {
      // A row that still holds says nothing of majors that came after the tables.
      const int last_major = std::min<int>(head.last_major, api.newest_major);
      address = across_majors(api, symbol, head.first_major <= found && found <= last_major);
    } else {
      address = exact_symbol(handle, symbol);
      if (address == nullptr) refuse(api, symbol, "is not in %");
    }
    if (address != nullptr) loading::trace(cat(symbol, " -> ", api.description.load()));
    return {address, api.unsupported};
  } catch (const std::exception&) {
    return {nullptr, api.unsupported};
  }
}

}  // namespace softcu::link
