// softcu.find, load and explain, and what softcu.pathfinder needs beyond them.
#include <nanobind/stl/string.h>

#include "catalog/catalog.hpp"
#include "core.hpp"
#include "os/environment.hpp"
#include "os/loader.hpp"
#include "os/platform.hpp"

namespace softcu::python {
namespace {

using namespace nb::literals;

nb::tuple state_of(const Component& self) {
  return nb::make_tuple(self.name, to_text(self.path), self.version, self.cuda_major,
                        to_text(self.source), nb::tuple(to_texts(self.warnings)));
}

void restore(Component& self, const nb::tuple& state) {
  Component restored{from_path(state[0]),     from_path(state[1]), from_path(state[2]),
                     nb::cast<int>(state[3]), from_path(state[4]), {}};
  for (const nb::handle warning : state[5]) restored.warnings.push_back(from_path(warning));
  new (&self) Component(std::move(restored));
}

Query query_of(int major, nb::handle least, bool headers) {
  return {major, from_path(least), headers};
}

template <class Answer>
Answer asking(Answer (*function)(std::string_view, const Query&), nb::handle name,
              const Query& query) {
  const std::string text = from_path(name);
  return searching([&] { return function(text, query); });
}

void add_classes(nb::module_& module) {
  nb::class_<Component>(module, "Component", "A part of CUDA that softcu has chosen.")
      .def("__getstate__", state_of)
      .def("__setstate__", restore)
      .def("__hash__", [](const Component& self) { return nb::hash(to_text(self.path)); })
      .def(
          "__eq__",
          [](const Component& self, const Component& other) {
            return self.name == other.name && self.path == other.path;
          },
          nb::is_operator())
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
      .def("__getstate__",
           [](const Library& /*self*/) {
             throw nb::type_error("a Library's handle holds only in its own process");
           })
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
    const bool is_available = !os::is_windows || !entry.is(catalog::Entry::linux_only);
    rows.append(nb::make_tuple(to_text(kind_name(entry.kind)), to_text(entry.name),
                               to_text(entry.file), entry.is(catalog::Entry::in_toolkit),
                               is_available));
  }
  return rows;
}

void make_global(const Library& library) { os::open_for_all(library.path.c_str()); }

}  // namespace

void add_search(nb::module_& module) {
  add_classes(module);
  module.def("find", [](nb::handle name, int major, nb::handle least, bool headers) {
    return or_raise(asking(find, name, query_of(major, least, headers)));
  });
  module.def("load", [](nb::handle name, int major, nb::handle least) {
    return or_raise(asking(load, name, query_of(major, least, false)));
  });
  module.def("explain", [](nb::handle name, int major, nb::handle least, bool headers) {
    return to_text(asking(explain, name, query_of(major, least, headers)));
  });
  module.def("catalog", catalog_rows);
  module.def("make_global", make_global, nb::call_guard<WithoutGil>());
  module.def("loaded_objects", [] { return to_texts(searching(os::loaded_objects)); });
  module.def("switch_is_on", os::switch_is_on);
}

}  // namespace softcu::python
