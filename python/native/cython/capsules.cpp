// Makes a module's __pyx_capi__, from which Cython's extensions take the functions they cimport.
#include "binding.hpp"
#include "core.hpp"
#include "cython/stubs.hpp"

namespace softcu::python {
namespace {

const char* text(nb::handle object) { return nb::cast<const char*>(object); }

base::Strings words(nb::handle object) {
  base::Strings result;
  for (const auto& word : base::split(text(object), ' ')) result.emplace_back(word);
  return result;
}

cython::Module module_of(const char* component, const nb::tuple& statuses,
                         nb::handle static_runtime) {
  const auto status = [&](int index) { return bind::status{nb::cast<int>(statuses[index])}; };
  return {descriptor_of(component), from_path(static_runtime), status(0), status(1), status(2)};
}

/// Each row has a function's name, its capsule's name, and its symbols.
nb::dict make_capsules(const char* component, const nb::tuple& statuses, nb::handle static_runtime,
                       std::size_t first_stub, const nb::list& rows) {
  share_python_path();  // Done now, since a first call without the GIL cannot read sys.path.
  // NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): stubs may be called until the very end.
  const auto* module = new cython::Module(module_of(component, statuses, static_runtime));
  nb::dict capsules;
  std::size_t index = first_stub;
  for (const nb::handle row : rows) {
    const auto* function = new cython::Function{*module, text(row[1]), words(row[2])};
    void* stub = cython::assign_stub(index++, *function);
    if (stub == nullptr) throw nb::import_error("softcu's files are of different builds");
    capsules[row[0]] = nb::capsule(stub, function->capsule_name.c_str());
  }
  return capsules;
  // NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
}

/// The library's own address for each of `functions`, which are given by their symbols; 0 where it
/// lacks one.
nb::list find_addresses(const char* component, const nb::list& functions) {
  const cython::Module module{descriptor_of(component), {}, {}, {}, {}};
  std::vector<base::Strings> wanted;
  for (const nb::handle symbols : functions) wanted.push_back(words(symbols));
  const bind::Binding binding = or_raise(searching([&] { return cython::open(module); }));
  const std::vector<void*> found = searching([&] {
    std::vector<void*> addresses(wanted.size());
    std::transform(wanted.begin(), wanted.end(), addresses.begin(),
                   [&](const auto& symbols) { return cython::find_in(binding, symbols).address; });
    return addresses;
  });
  nb::list result;
  for (void* address : found) result.append(reinterpret_cast<std::uintptr_t>(address));
  return result;
}

}  // namespace

void add_capsules(nb::module_& module) {
  module.def("make_capsules", make_capsules);
  module.def("find_addresses", find_addresses);
}

}  // namespace softcu::python
