// Works out which binary a command runs and, if that is a Python, where it imports packages from.
// Everything is read from files; no interpreter is started.
#pragma once

#include "discover/machine.hpp"

namespace softcu::subject {

/// Finds a program as a shell on that machine would. Returns "" if there is none.
std::string find_program(const discover::Machine& machine, const std::string& name);

/// The binary that runs when `program` is started: the program itself, or the interpreter that its
/// "#!" line leads to; "" if there is none. Symbolic links are not resolved, because a virtual
/// environment's python is a link, and only the link's own path identifies the environment.
std::string binary_behind(const discover::Machine& machine, const std::string& program);

/// Judges by the file's name alone, such as python3.12.
bool is_python(std::string_view program);

/// The folders that a Python imports packages from, in the order in which it searches them.
base::Strings python_path_of(const discover::Machine& machine, const std::string& python);

}  // namespace softcu::subject
