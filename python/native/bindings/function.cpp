// Makes a Python function from the generator's description of a C function.
#include "bindings/function.hpp"

#include <nanobind/stl/string_view.h>

#include <algorithm>

namespace softcu::python {
namespace {

using Mode = Parameter::Mode;

PyObject* carrier_class;

template <class Enum>
Enum named(nb::handle name, std::initializer_list<std::string_view> names) {
  const auto* const found = std::find(names.begin(), names.end(), nb::cast<std::string_view>(name));
  if (found == names.end()) throw nb::value_error("unknown mode");
  return static_cast<Enum>(found - names.begin());
}

template <class Value>
Value detail(const nb::dict& details, const char* name, Value otherwise) {
  return details.contains(name) ? nb::cast<Value>(details[name]) : std::move(otherwise);
}

Parameter make_parameter(const nb::dict& details, std::size_t position) {
  return {
      named<Mode>(details["mode"], {"value", "constant", "reference", "counter", "output", "buffer",
                                    "list", "output_list", "borrowed_list", "kernel_parameters"}),
      position,
      detail(details, "input", Parameter::none),
      detail<const Type*>(details, "type", nullptr),
      lasting(details["subject"]),
      detail(details, "is_returned", false),
      detail(details, "is_optional", false),
      detail(details, "is_written", false),
      detail(details, "takes_address", false),
      detail<Word>(details, "constant", 0),
      Extent(details.get("extent", nb::none())),
      detail(details, "used", Parameter::none),
      detail(details, "selector", Parameter::none),
      detail(details, "choices", nb::object()),
      detail(details, "prepare", nb::object()),
      detail(details, "finish", nb::object())};
}

void add_parameters(Function& function, const nb::list& descriptions) {
  if (descriptions.size() > most_parameters) throw nb::value_error("too many parameters");
  std::size_t position = 0;
  for (const nb::handle description : descriptions) {
    Parameter parameter = make_parameter(nb::cast<nb::dict>(description), position++);
    const bool is_scalar =
        parameter.mode == Mode::value && parameter.type->kind != Type::Kind::record;
    (is_scalar ? function.values : function.others).push_back(std::move(parameter));
  }
  std::sort(function.others.begin(), function.others.end(), [](const auto& one, const auto& other) {
    return std::pair(one.mode, one.position) < std::pair(other.mode, other.position);
  });
  for (position = 0; position < descriptions.size(); ++position) {
    for (const Parameter& parameter : function.others) {
      if (parameter.is_returned && parameter.position == position) {
        function.results.push_back(&parameter);
      }
    }
  }
  function.is_plain =
      function.result == Function::Result::status && function.status_type != nullptr &&
      std::all_of(function.others.begin(), function.others.end(), [](const Parameter& parameter) {
        return parameter.mode == Mode::output && parameter.type != nullptr &&
               parameter.type->kind != Type::Kind::record;
      });
}

nb::object make_function(const nb::kwargs& details) {
  auto* function = new Function{};
  const nb::object self = nb::handle(carrier_class)(details["module"]);
  plan_of(self.ptr()) = function;

  function->definition = {lasting(details["name"]),
                          reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(call)),
                          METH_FASTCALL | METH_KEYWORDS, lasting(details["doc"])};
  function->invoke = find_invoker(nb::cast<std::string_view>(details["signature"]));
  if (function->invoke == nullptr) throw nb::value_error("unknown signature");
  function->names = checked(PySequence_Tuple(details["names"].ptr()));
  function->defaults = checked(PySequence_Tuple(details["defaults"].ptr()));
  function->input_count = nb::len(function->names);
  function->resolve = details["resolve"];
  function->fail = details["fail"];
  function->guard =
      named<Function::Guard>(details["guard"], {"without_gil", "with_gil", "last_error"});
  function->attribute = nb::cast<int>(details["attribute"]);
  for (const nb::handle each : details["fixed"]) {
    const auto value = nb::cast<std::size_t>(each);
    function->is_fixed.resize(std::max(function->is_fixed.size(), value + 1));
    function->is_fixed[value] = true;
  }
  function->result =
      named<Function::Result>(details["result"], {"status", "value", "count", "nothing"});
  function->result_type = nb::cast<const Type*>(details["result_type"]);
  function->status_type = nb::cast<const Type*>(details["status_type"]);
  function->too_small = nb::cast<int>(details["too_small"]);
  if (function->status_type != nullptr) {
    function->success = from_word(*function->status_type, 0);
    function->last_status = immortal(nb::make_tuple(function->success));
  }
  add_parameters(*function, nb::cast<nb::list>(details["parameters"]));
  const nb::object module = details["module"];
  return immortal(checked(PyCFunction_NewEx(&function->definition, self.ptr(), module.ptr())));
}

}  // namespace

void add_functions(nb::module_& module) {
  PyType_Slot no_slots[] = {{0, nullptr}};
  const auto size = static_cast<int>(PyModule_Type.tp_basicsize + sizeof(void*));
  PyType_Spec spec = {"softcu._native.Carrier", size, 0, Py_TPFLAGS_DEFAULT, no_slots};
  auto* base = reinterpret_cast<PyObject*>(&PyModule_Type);
  carrier_class = checked(PyType_FromSpecWithBases(&spec, base)).release().ptr();
  module.def("make_function", make_function);
}

}  // namespace softcu::python
