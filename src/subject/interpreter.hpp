// Scripts, and the Python interpreters that run them. Nothing is started to ask.
#pragma once

#include "discover/machine.hpp"

namespace softcu::subject {

/// As a shell on that machine would find it; "" if it would not.
std::string find_program(const discover::Machine& machine, const std::string& name);

/// The binary that runs when `program` is started: itself, or the one that its "#!" line leads to.
/// Links are not followed, since a Python's environment is told by the link. "" if there is none.
std::string binary_behind(const discover::Machine& machine, const std::string& program);

/// By its name, such as python3.12.
bool is_python(std::string_view program);

/// The folders that a Python imports packages from, in its order.
base::Strings python_path_of(const discover::Machine& machine, const std::string& python);

}  // namespace softcu::subject
