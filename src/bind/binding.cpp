#include "bind/binding.hpp"

#include "catalog/majors.hpp"
#include "load/loader.hpp"
#include "os/loader.hpp"

namespace softcu::bind {
namespace {

using base::cat;

const catalog::Stack& stack_of(const Descriptor& descriptor) {
  const catalog::Entry* entry = catalog::named(descriptor.table.component);
  return entry != nullptr ? catalog::stack_of(*entry) : catalog::cuda;
}

/// The major in the table that is nearest to `major`, whose rows are used for it; 0 if `major` is
/// 0.
int rows_for(const Descriptor& descriptor, int major) {
  const base::Range& scanned = descriptor.table.majors;
  return major == 0 ? 0 : std::clamp(major, scanned.first, scanned.last);
}

bool has_same_abi(const Descriptor& descriptor, const Symbol& symbol, int found) {
  if (found == 0 || descriptor.table.comes_with_driver()) return true;
  return descriptor.majors.contains(found) && symbol.majors.contains(rows_for(descriptor, found));
}

void* exported(void* handle, const char* name) noexcept {
  if (const BuiltIn* own = built_in; own != nullptr && handle == own) return own->find(name);
  const os::ForkGuard fork_guard;
  return os::find_symbol(handle, name);
}

/// nvJitLink's symbols end in the release of the header, as in __nvJitLinkCreate_12_4, although the
/// function is the same in each. A library exports only the names of its own minor release and
/// earlier ones, so this finds the newest earlier name that it has. Null if there is none.
const char* name_in_older_minor(std::string_view name, int major,
                                const std::function<bool(const char*)>& exports) {
  const std::string_view stem = name.substr(0, name.rfind('_') + 1);
  if (!base::ends_with(stem, cat("_", base::decimal(major), "_"))) return nullptr;
  for (int minor = base::Version(name.substr(stem.size()))[0] - 1; minor >= 0; --minor) {
    const std::string older = cat(stem, base::decimal(minor));
    if (exports(older.c_str())) return loading::intern(older);
  }
  return nullptr;
}

}  // namespace

int built_for_release = 0;
std::atomic<const BuiltIn*> built_in;

Result<void*> open_built_in(const std::string& path) {
  static std::atomic<void*> finder;
  static constexpr BuiltIn library{[](const char* name) {
    return reinterpret_cast<void* (*)(const char*)>(finder.load())(name);
  }};
  const os::OpenedLibrary opened = os::open_library(path);
  if (opened.handle != nullptr) finder = exported(opened.handle, "softcu_find_built_in");
  if (finder == nullptr) return Error{opened.problem, "install softcu again"};
  built_in = &library;
  return static_cast<void*>(const_cast<BuiltIn*>(&library));
}

Result<resolve::Request> request_for(const Descriptor& descriptor, const Query& query) {
  const Result<resolve::Request> made = loading::make_request(descriptor.table.component, query);
  if (!made) return made.error();
  resolve::Request request = *made;
  request.built_for = descriptor.preferred;
  request.majors = descriptor.majors;
  request.soname_numbers = descriptor.table.soname_numbers;
  if (descriptor.newest_function != nullptr) request.newest_function = descriptor.newest_function;
  if (descriptor.majors.last == base::Range::unbounded) {
    // Within the table's majors, stay with the machine's settled major, as softcu::find does.
    // Otherwise `find` could report one copy while these callers used another.
    request.follows_majors_up_to = descriptor.table.majors.last;
  }
  return request;
}

Result<Library> search(const Descriptor& descriptor, const Query& query) {
  const Result<resolve::Request> request = request_for(descriptor, query);
  return request ? loading::load_library(*request) : request.error();
}

Route choose_route(const Descriptor& descriptor, const Symbol& symbol, int found,
                   const std::function<bool(const char*)>& exports) {
  Route chosen{symbol.name, 0, 0, Route::missing, nullptr};
  if (found != 0 && !descriptor.majors.contains(found)) return chosen;
  // The routes in the driver's tables are fallbacks for a driver that lacks a function, so a driver
  // that has the function is called directly.
  if (descriptor.table.comes_with_driver() && exports(symbol.name))
    return {symbol.name, 0, 0, Route::direct, nullptr};
  for (const Route* route = descriptor.table.routes; route->symbol != nullptr; ++route) {
    if (route->built_for != rows_for(descriptor, descriptor.built_for) ||
        route->found != rows_for(descriptor, found) ||
        route->symbol != std::string_view(symbol.name)) {
      continue;
    }
    // Older minor releases may lack the new name. Skip the rename then, so that an adapter is used
    // if there is one.
    if (route->kind == Route::renamed && !exports(route->detail)) continue;
    if (route->kind < chosen.kind) chosen = *route;
  }
  if (chosen.kind != Route::missing || !has_same_abi(descriptor, symbol, found)) return chosen;
  if (exports(symbol.name)) {
    chosen.kind = Route::direct;
  } else {
    chosen.detail = name_in_older_minor(symbol.name, found, exports);
    if (chosen.detail != nullptr) chosen.kind = Route::renamed;
  }
  return chosen;
}

void* Binding::route(const Symbol& symbol, Adapters adapters) const {
  const Route route = choose_route(*descriptor, symbol, found, [&](const char* name) {
    return exported(handle, name) != nullptr;
  });
  void* address = nullptr;
  if (route.kind == Route::direct) {
    address = exported(handle, symbol.name);
  } else if (route.kind == Route::renamed) {
    loading::trace(cat(symbol.name, " is called ", route.detail, " there"));
    address = exported(handle, route.detail);
  } else if (route.kind == Route::adapted && adapters != nullptr) {
    loading::trace(cat(symbol.name, " goes through an adapter"));
    address = adapters(route.found);
  }
  if (address != nullptr) loading::trace(cat(symbol.name, " -> ", description));
  return address;
}

void* Binding::direct(const Symbol& symbol) const noexcept {
  return has_same_abi(*descriptor, symbol, found) ? exported(handle, symbol.name) : nullptr;
}

Error Binding::error_for(const Symbol& symbol, std::string_view reason) const {
  const int built_for = descriptor->built_for;
  const std::string release = cat(stack_of(*descriptor).name, " ", base::decimal(built_for));
  const bool crosses_majors = built_for != 0 && found != 0 && found != built_for;
  const std::string subject = cat(symbol.name, crosses_majors ? " of " + release : "");
  const Route route = choose_route(*descriptor, symbol, found, [](const char*) { return false; });

  Error error{cat(subject, " is not in ", description), "update the driver"};
  if (!reason.empty()) {
    error.cause = cat(symbol.name, " ", reason, " ", description);
  } else if (route.kind == Route::refused) {
    error.cause =
        cat(subject, " cannot be passed to ", description, ": the ", route.detail, " differs");
  }
  if (!descriptor->table.comes_with_driver()) {
    error.fix = cat("install the newest ", descriptor->table.component,
                    built_for != 0 ? " for " + release : "");
  }
  return error;
}

Binding attach(const Descriptor& descriptor, const Library& library) {
  return {&descriptor, library.handle,
          &stack_of(descriptor) == &catalog::cuda ? library.cuda_major
                                                  : base::Version(library.version)[0],
          loading::intern(cat(library.name, library.version.empty() ? "" : " ", library.version,
                              " (", library.source, ")"))};
}

Result<Binding> open(const Descriptor& descriptor) {
  const Result<Library> library = descriptor.open(descriptor, {});
  if (library) return attach(descriptor, *library);
  loading::remember(library.error());
  return library.error();
}

}  // namespace softcu::bind
