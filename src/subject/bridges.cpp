#include "subject/bridges.hpp"

#include "binary/image.hpp"
#include "bind/binding.hpp"
#include "bind/tables.hpp"
#include "catalog/changed_structs.hpp"
#include "os/path.hpp"

namespace softcu::subject {
namespace {

using base::cat;

bind::Descriptor descriptor_of(const Bridge& bridge) {
  const bind::BridgeRow& row = *bind::bridge_named(bridge.soname);
  return bind::bridging(*row.table, row.built_for, row.found);
}

/// Whether a mangled C++ symbol contains a name, as GCC and Clang spell it or as MSVC does.
bool mentions(std::string_view symbol, std::string_view name) {
  return base::has_text(symbol, cat(base::decimal(name.size()), name)) ||
         (base::starts_with(symbol, "?") && base::has_text(symbol, cat(name, "@")));
}

}  // namespace

std::string own_file(const discover::Machine& machine, std::string_view name) {
  if (machine.binary.empty()) return "";
  const std::string own_folder = os::parent(machine.binary);
  for (const std::string& prefix : {own_folder, os::parent(own_folder)}) {
    std::string path = os::child(prefix, cat("lib/softcu/", name));
    if (os::is_file(path) && !os::status(prefix).is_public) return path;
  }
  return "";
}

std::optional<Bridge> find_bridge(const discover::Machine& machine, std::string_view soname) {
  const bind::BridgeRow* row = bind::bridge_named(soname);
  if (row == nullptr) return std::nullopt;
  const std::string name = cat(row->table->component, "-", base::decimal(row->built_for));
  const std::string file = os::is_windows ? os::child(name, row->name()) : name + ".so";
  const std::string path = own_file(machine, cat("bridges/", file));
  if (path.empty()) return std::nullopt;
  return Bridge{catalog::named(row->table->component), std::string(soname), row->built_for, path};
}

resolve::Request request_of(const Bridge& bridge) {
  // This fails only on a malformed SOFTCU_CUDA_MAJOR, which the plan's caller has already reported.
  const Result<resolve::Request> request = bind::request_for(descriptor_of(bridge));
  if (request) return *request;
  resolve::Request nothing;
  nothing.entry = bridge.entry;
  nothing.soname_numbers = {1, 0};
  return nothing;
}

std::optional<Obstacle> first_obstacle(const Bridge& bridge, const discover::Candidate& real,
                                       const base::Strings& symbols) {
  const bind::Descriptor descriptor = descriptor_of(bridge);
  binary::Image image(real.path);
  for (const std::string& name : symbols) {
    const bind::Symbol* symbol = bind::symbol_in(descriptor.table, name, bridge.built_for);
    if (symbol == nullptr) return Obstacle{Obstacle::unknown_symbol, name, ""};
    const bind::Route route =
        bind::choose_route(descriptor, *symbol, descriptor.majors.first,
                           [&](const char* exported) { return image.exports(exported); });
    if (route.kind == bind::Route::refused)
      return Obstacle{Obstacle::changed_symbol, name, route.detail};
    if (route.kind == bind::Route::missing) return Obstacle{Obstacle::missing_symbol, name, ""};
  }
  return std::nullopt;
}

std::optional<Obstacle> foreign_struct_in(const base::Strings& imports) {
  for (const std::string& symbol : imports) {
    for (const auto& [type, getters] : catalog::changed_structs) {
      const std::vector<std::string_view> names = base::split(getters, ' ');
      const auto is_mentioned = [&](std::string_view name) { return mentions(symbol, name); };
      if (is_mentioned(type) || std::any_of(names.begin(), names.end(), is_mentioned)) {
        return Obstacle{Obstacle::foreign_struct, symbol, std::string(type)};
      }
    }
  }
  return std::nullopt;
}

}  // namespace softcu::subject
