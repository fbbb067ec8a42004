// The native side of softcu.prepare and `softcu fix`: reading a package's needs, and planning and
// loading its libraries.
#include "launch/preload.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "base/progress.hpp"
#include "base/quoting.hpp"
#include "core.hpp"
#include "load/search.hpp"
#include "os/path.hpp"

namespace softcu::python {
namespace {

using subject::Needs;

nb::list provisions_of(const launch::Preload& plan) {
  if (plan.error) raise_error(*plan.error);
  nb::list provisions;
  for (const subject::Decision& decision : plan.provided) {
    const bool is_bridged = decision.outcome == subject::Outcome::bridge;
    nb::dict provision;
    provision["soname"] = to_text(decision.soname);
    provision["path"] = to_text(is_bridged ? decision.real_path : decision.path);
    provision["bridged"] = is_bridged;
    provision["text"] = to_text(describe(decision));
    provisions.append(provision);
  }
  return provisions;
}

nb::tuple plan(const Needs& needs, bool heeds_variables) {
  const launch::Preload preload = searching([&] {
    base::report_progress(base::cat("choosing the libraries for ", needs.name));
    discover::Machine machine = loading::this_machine();
    if (!heeds_variables) machine.environment = {};
    return launch::plan_preload(machine, needs);
  });
  return nb::make_tuple(provisions_of(preload), to_texts(preload.warnings));
}

bool lies_in(const std::string& folder, const Needs& needs) {
  for (const std::string& module : needs.modules) {
    for (const subject::Stamp& stamp : needs.stamps) {
      if (base::starts_with(stamp.path, os::child(folder, module))) return true;
    }
  }
  return false;
}

/// Gives the stored needs if they still describe the package in `folder`, and otherwise reads the
/// package again.
std::optional<Needs> needs_in(const std::string& folder, const std::string& name,
                              std::string_view stored) {
  const Result<Needs> needs = subject::needs_from_json(stored);
  if (needs && lies_in(folder, *needs) && is_current(*needs)) return *needs;
  discover::Machine machine = loading::this_machine();
  machine.python_path = {folder};
  const Result<Needs> fresh = subject::read_package(machine, name);
  if (!fresh) loading::trace(fresh.error().cause);
  return fresh ? std::optional(*fresh) : std::nullopt;
}

void add_needs(nb::module_& module) {
  nb::class_<Needs>(module, "Needs")
      .def_prop_ro("name", [](const Needs& self) { return to_text(self.name); })
      .def_prop_ro("modules", [](const Needs& self) { return to_texts(self.modules); })
      .def_prop_ro("uses_cuda", &Needs::uses_cuda)
      .def("to_json", [](const Needs& self) {
        const std::string text = to_json(self).text();
        return nb::bytes(text.data(), text.size());
      });
  module.attr("largest_stored_needs") = subject::largest_stored_needs;
  module.def("read_package", [](nb::handle name) {
    const std::string text = from_path(name);
    return or_raise(
        searching([&] { return subject::read_package(loading::this_machine(), text); }));
  });
  module.def("read_environment", [] {
    subject::EnvironmentNeeds found =
        searching([] { return subject::read_environment(loading::this_machine()); });
    // `softcu run` takes these packages for ones that a program may never import. A fix acts only
    // when its package is imported, so here each one counts in full.
    for (Needs& package : found.packages) package.is_incidental = false;
    nb::list errors;
    for (const Error& error : found.errors) errors.append(to_text(error.message()));
    return nb::make_tuple(found.packages, errors);
  });
  module.def("needs_in", [](nb::handle folder, nb::handle name, const nb::bytes& stored) {
    const std::string path = os::tidy(from_path(folder));
    const std::string text = from_path(name);
    const std::string_view json(stored.c_str(), stored.size());
    return searching([&] { return needs_in(path, text, json); });
  });
}

}  // namespace

void add_preload(nb::module_& module) {
  add_needs(module);
  module.def("plan_preload", plan);
  module.def("preload", [](const Needs& needs) {
    return provisions_of(searching([&] { return launch::preload(needs); }));
  });
  module.def("harm_to_others", [](const Needs& needs, const std::vector<Needs>& others) {
    return to_text(
        searching([&] { return launch::harm_to_others(loading::this_machine(), needs, others); }));
  });
  module.def("printable",
             [](nb::handle text) { return to_text(base::printable(from_path(text))); });
}

}  // namespace softcu::python
