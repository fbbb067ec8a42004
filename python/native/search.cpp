// softcu.find, load and explain, and what softcu.pathfinder needs beyond them.
#include <dlfcn.h>
#include <nanobind/stl/string.h>

#include "catalog/catalog.hpp"
#include "core.hpp"
#include "os/environment.hpp"
#include "os/fork_guard.hpp"
#include "os/loader.hpp"

namespace softcu::python {
namespace {

using namespace nb::literals;

void add_classes(nb::module_& module) {
  nb::class_<Component>(module, "Component", "A part of CUDA that softcu has chosen.")
      .def_ro("name", &Component::name)
      .def_prop_ro("path", [](const Component& self) { return to_text(self.path); })
      .def_ro("version", &Component::version)
      .def_ro("cuda_major", &Component::cuda_major)
      .def_prop_ro("source", [](const Component& self) { return to_text(self.source); })
      .def_prop_ro("warnings", [](const Component& self) { return to_texts(self.warnings); })
      .def("__fspath__", [](const Component& self) { return to_text(self.path); })
      .def("__repr__", [](const Component& self) {
        return to_text(base::cat("<", self.name, " ", self.version, " at ", self.path, " (",
                                 self.source, ")>"));
      });
  nb::class_<Library, Component>(module, "Library", "A loaded library. It is never unloaded.")
      .def_prop_ro(
          "handle",
          [](const Library& self) { return reinterpret_cast<std::uintptr_t>(self.handle); })
      .def(
          "symbol",
          [](const Library& self, const char* name) -> nb::object {
            void* address = nullptr;
            {
              const WithoutGil without_gil;
              address = self.symbol(name);
            }
            if (address == nullptr) return nb::none();
            return nb::int_(reinterpret_cast<std::uintptr_t>(address));
          },
          "name"_a, "The address of the symbol with exactly this name, or None.");
}

nb::list catalog_rows() {
  nb::list rows;
  for (const catalog::Entry& entry : catalog::entries()) {
    rows.append(nb::make_tuple(to_text(kind_name(entry.kind)), to_text(entry.name),
                               to_text(entry.file), entry.is(catalog::Entry::in_toolkit)));
  }
  return rows;
}

void make_global(const Library& library) {
  const os::ForkGuard fork_guard;
  dlopen(library.path.c_str(), RTLD_LAZY | RTLD_GLOBAL | RTLD_NOLOAD);
}

}  // namespace

void add_search(nb::module_& module) {
  add_classes(module);
  module.def("find",
             [](const std::string& name, int major, const std::string& least, bool headers) {
               return or_raise(searching([&] { return find(name, {major, least, headers}); }));
             });
  module.def("load", [](const std::string& name, int major, const std::string& least) {
    return or_raise(searching([&] { return load(name, {major, least, false}); }));
  });
  module.def("explain",
             [](const std::string& name, int major, const std::string& least, bool headers) {
               return to_text(searching([&] { return explain(name, {major, least, headers}); }));
             });
  module.def("catalog", catalog_rows);
  module.def("make_global", make_global, nb::call_guard<WithoutGil>());
  module.def("loaded_objects", [] { return to_texts(searching(os::loaded_objects)); });
  module.def("switch_is_on", os::switch_is_on);
}

}  // namespace softcu::python
