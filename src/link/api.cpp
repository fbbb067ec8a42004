#include "link/api.hpp"

#include <cerrno>
#include <cstring>
#include <exception>
#include <utility>

#include "base/quoting.hpp"
#include "load/known_hangs.hpp"
#include "load/loader.hpp"
#include "os/shortage.hpp"

namespace softcu::link {
namespace {

using base::cat;

Api* required_apis;

const char* on_one_line(const Error& error) {
  const std::string line = cat(error.cause, error.fix.empty() ? "" : "; fix: ", error.fix);
  return loading::intern(base::printable(base::replace_all(line, "\n", " ")));
}

void record_failure(Api& api, const Error& error, const void* configuration) {
  api.failure_line = on_one_line(error);
  loading::trace(cat(api.descriptor.table.component, " is absent: ", api.failure_line.load()));
  const char* message = loading::intern(error.message());
  loading::set_last_error(message);
  if (os::shortage() != 0) return;
  api.failed_configuration = configuration;
  api.failure = message;
}

/// Whether this is the runtime or the driver, the two libraries that a program asks for its GPUs.
bool shows_devices(const Api& api) {
  const std::string_view name = api.descriptor.table.component;
  return name == "cudart" || name == "cuda";
}

std::optional<Error> unmet_requirement() {
  for (Api* api = required_apis; api != nullptr; api = api->next_required) {
    if (shows_devices(*api) || open(*api)) continue;
    const char* reason = api->failure_line;
    return Error{cat("this program uses a GPU only with ", api->descriptor.table.component, ": ",
                     reason != nullptr ? reason : ""),
                 ""};
  }
  return std::nullopt;
}

/// The newest function that the program may call, so that the search can prefer a library that has
/// it. If the program's CUDA release is not known, the function being called is the only hint.
const char* newest_function(const Api& api, const char* at_hand) {
  if (built_for_release / 1000 != api.descriptor.built_for) return at_hand;
  for (int minor = built_for_release % 1000 / 10; minor > 0; --minor) {
    if (const char* name = api.first_functions.at(static_cast<std::size_t>(minor))) return name;
  }
  return nullptr;
}

bool open_now(Api& api, const char* function, const void* configuration) {
  os::forget_shortage();
  if (const std::optional<Error> error = shows_devices(api) ? unmet_requirement() : std::nullopt) {
    record_failure(api, *error, configuration);
    return false;
  }
  Descriptor descriptor = api.descriptor;
  descriptor.newest_function = newest_function(api, function);
  const Result<Library> library = descriptor.open(descriptor, {});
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
  // The handle is set last, since other threads take it as the sign that the rest is ready.
  handle = attached.handle;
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

bool open(Api& api, const char* function) noexcept {
  if (api.handle != nullptr) return true;
  const void* configuration = loading::current_configuration();
  if (const char* failure = api.failure;
      failure != nullptr && api.failed_configuration == configuration) {
    loading::set_last_error(failure);
    return false;
  }
  try {
    const os::Unobtrusive unobtrusive;
    return open_now(api, function, configuration);
  } catch (const std::exception&) {
    os::note_if_shortage(ENOMEM);
    api.failure_line = "softcu ran out of memory; the next call tries again";
    return false;
  }
}

void require(Api& api) noexcept { api.next_required = std::exchange(required_apis, &api); }

Result<Library> softcu_open_runtime(const Descriptor& descriptor, const Query& query) {
  return search(descriptor, query);
}

const char* why_no_driver() noexcept {
  try {
    const Result<Component> driver = find("cuda");
    return driver ? nullptr : on_one_line(driver.error());
  } catch (const std::exception&) {
    return nullptr;
  }
}

void clear_outputs(const std::int16_t* sizes, const std::uintptr_t* arguments,
                   std::size_t count) noexcept {
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t size =
        sizes[index] < 0 ? arguments[index + 1] : static_cast<std::size_t>(sizes[index]);
    if (size == 0 || arguments[index] == 0) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer.
    std::memset(reinterpret_cast<void*>(arguments[index]), 0, size);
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
  const Symbol symbol{reinterpret_cast<const char*>(&slot + 1), slot.majors};
  if (!open(api, symbol.name)) return {nullptr, api.absent};
  try {
    const os::Unobtrusive unobtrusive;
    void* address = api.binding().route(symbol, adapters);
    if (address == nullptr) return {nullptr, refuse(api, symbol)};
    slot.address.store(address, std::memory_order_release);
    return {address, status::success};
  } catch (const std::exception&) {
    return {nullptr, api.unsupported};
  }
}

}  // namespace softcu::link
