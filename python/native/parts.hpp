// The parts of the extension. Each adds its names to the module.
#pragma once

#include <nanobind/nanobind.h>

#include <softcu/softcu.hpp>

#include "gil.hpp"

namespace softcu::python {

namespace nb = nanobind;

void add_search(nb::module_& module);
void add_command(nb::module_& module);
void add_doctor(nb::module_& module);
void add_preload(nb::module_& module);
void add_jit(nb::module_& module);
void add_cufile(nb::module_& module);
void add_callbacks(nb::module_& module);
void add_binding(nb::module_& module);
void add_capsules(nb::module_& module);
void add_lazy_module(nb::module_& module);
void add_types(nb::module_& module);
void add_buffers(nb::module_& module);
void add_memory(nb::module_& module);
void add_fields(nb::module_& module);
void add_functions(nb::module_& module);

}  // namespace softcu::python
