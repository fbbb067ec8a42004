// The functions of <softcu/softcu.h>.
#include <softcu/softcu.h>

#include <exception>

#include "load/loader.hpp"

namespace {

using softcu::loading::intern;

constexpr const char* out_of_memory = "error: softcu ran out of memory";

const char* or_empty(const char* text) { return text != nullptr ? text : ""; }

softcu::Query query_from(const softcu_query* query) {
  if (query == nullptr) return {};
  return {query->cuda_major, or_empty(query->min_version), query->headers != 0};
}

template <class Function>
const char* without_exceptions(Function function) {
  try {
    return function();
  } catch (const std::exception&) {
    return out_of_memory;
  }
}

const char* deliver(const softcu::Component& component, void* handle, softcu_component* result) {
  if (result == nullptr) return nullptr;
  *result = {intern(component.name),
             intern(component.path),
             intern(component.version),
             component.cuda_major,
             intern(component.source),
             intern(softcu::base::join(component.warnings, "\n")),
             handle};
  return nullptr;
}

}  // namespace

const char* softcu_find(const char* name, const softcu_query* query, softcu_component* result) {
  if (result != nullptr) *result = {};
  return without_exceptions([&] {
    const auto found = softcu::find(or_empty(name), query_from(query));
    return found ? deliver(*found, nullptr, result) : intern(found.error().message());
  });
}

const char* softcu_load(const char* name, const softcu_query* query, softcu_component* result) {
  if (result != nullptr) *result = {};
  return without_exceptions([&] {
    const auto loaded = softcu::load(or_empty(name), query_from(query));
    return loaded ? deliver(*loaded, loaded->handle, result) : intern(loaded.error().message());
  });
}

const char* softcu_configure(const softcu_config* config) {
  return without_exceptions([&]() -> const char* {
    softcu::Config converted;
    if (config != nullptr) {
      converted.cuda_major = config->cuda_major;
      for (size_t index = 0; index < config->path_count; ++index) {
        converted.paths.emplace_back(config->paths != nullptr ? or_empty(config->paths[index])
                                                              : "");
      }
    }
    const std::optional<softcu::Error> error = softcu::configure(converted);
    return error ? intern(error->message()) : nullptr;
  });
}

void* softcu_symbol(const softcu_component* library, const char* exact_name) {
  return softcu::Library{{}, library != nullptr ? library->handle : nullptr}.symbol(exact_name);
}

int softcu_available(const char* name, const softcu_query* query) {
  // This avoids softcu_find, which would keep each error's text for the life of the process.
  try {
    return softcu::available(or_empty(name), query_from(query)) ? 1 : 0;
  } catch (const std::exception&) {
    return 0;
  }
}

const char* softcu_explain(const char* name, const softcu_query* query) {
  return without_exceptions(
      [&] { return intern(softcu::explain(or_empty(name), query_from(query))); });
}

const char* softcu_last_error() {
  return without_exceptions([] { return intern(softcu::loading::last_error()); });
}
