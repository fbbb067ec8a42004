#include "link/api.hpp"

#include <exception>

#include "base/quoting.hpp"
#include "load/known_hangs.hpp"
#include "load/loader.hpp"

namespace softcu::link {
namespace {

using base::cat;

void record_failure(Api& api, const Error& error, const void* configuration) {
  const std::string line = cat(error.cause, error.fix.empty() ? "" : "; fix: ", error.fix);
  api.failure_line = loading::intern(base::printable(base::replace_all(line, "\n", " ")));
  loading::trace(cat(api.descriptor.table.component, " is absent: ", api.failure_line.load()));
  api.failed_configuration = configuration;
  api.failure = loading::remember(error);
}

bool open_now(Api& api, const void* configuration) {
  const Result<Library> library = api.descriptor.open(api.descriptor, {});
  if (const auto error = library ? loading::known_hang(*library) : library.error()) {
    record_failure(api, *error, configuration);
    return false;
  }
  if (api.prepare != nullptr) api.prepare(library->handle, loading::intern(library->path));
  api.keep(*library);
  return true;
}

}  // namespace

void Api::keep(const Library& library) {
  const Binding attached = attach(descriptor, library);
  description = attached.description;
  found = attached.found;
  handle = attached.handle;  // Last, since other threads take it as the sign that all is set.
}

bool would_choose(const Descriptor& descriptor, const char* path) noexcept {
  try {
    const auto request = request_for(descriptor);
    if (!request) return false;
    loading::Search search;
    const resolve::Candidate* choice = search.resolve(*request).choice;
    return choice != nullptr && (choice->path == path || choice->id == os::status(path).id);
  } catch (const std::exception&) {
    return false;
  }
}

bool open(Api& api) noexcept {
  if (api.handle != nullptr) return true;
  const void* configuration = loading::current_configuration();
  if (const char* failure = api.failure;
      failure != nullptr && api.failed_configuration == configuration) {
    loading::set_last_error(failure);
    return false;
  }
  try {
    const os::ForkGuard fork_guard;
    return open_now(api, configuration);
  } catch (const std::exception&) {
    return false;
  }
}

status refuse(Api& api, const Symbol& symbol, std::string_view reason) noexcept {
  try {
    const Error error = api.binding().error_for(symbol, reason);
    loading::trace(error.cause);
    loading::remember(error);
  } catch (const std::exception&) {
    loading::set_last_error(nullptr);
  }
  if (api.note_error != nullptr) api.note_error(api.unsupported);
  return api.unsupported;
}

Lookup look_up(Api& api, Slot& slot, Adapters adapters) noexcept {
  if (!open(api)) return {nullptr, api.absent};
  const Symbol symbol{reinterpret_cast<const char*>(&slot + 1), slot.majors};
  try {
    void* address = api.binding().route(symbol, adapters);
    if (address == nullptr) return {nullptr, refuse(api, symbol)};
    slot.address.store(address, std::memory_order_release);
    return {address, status::success};
  } catch (const std::exception&) {
    return {nullptr, api.unsupported};
  }
}

}  // namespace softcu::link
