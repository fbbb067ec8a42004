#include "launch/subjects.hpp"

#include "base/progress.hpp"
#include "discover/wheels.hpp"
#include "launch/link_folder.hpp"
#include "os/path.hpp"
#include "subject/interpreter.hpp"

namespace softcu::launch {
namespace {

using subject::Needs;

/// The first Python among the program and what --for names; "" if there is none. It may be a script
/// named python that starts the real one, such as pyenv's shim.
std::string python_among(const discover::Machine& machine, const Options& options) {
  base::Strings programs = {options.program};
  for (const std::string& name : options.subjects)
    programs.push_back(subject::find_program(machine, name));
  for (const std::string& program : programs) {
    std::string binary = subject::binary_behind(machine, program);
    if (subject::is_python(binary) && os::is_file(binary)) return binary;
    if (subject::is_python(program) && os::is_file(program)) return program;
  }
  return "";
}

void add_environment(const discover::Machine& python, Subjects& subjects) {
  subject::EnvironmentNeeds environment = subject::read_environment(python);
  for (const Error& error : environment.errors) subjects.warnings.push_back(error.cause);
  for (Needs& package : environment.packages) {
    const auto is_named = [&](const Needs& known) { return known.roots == package.roots; };
    if (std::none_of(subjects.needs.begin(), subjects.needs.end(), is_named)) {
      subjects.needs.push_back(std::move(package));
    }
  }
}

}  // namespace

Result<Subjects> read_subjects(discover::Machine machine, const Options& options) {
  // The program will not have the libraries that this process has loaded, nor the link folders that
  // an earlier `softcu run` put on the library path.
  machine.loaded.clear();
  machine.executable.clear();
  if constexpr (!os::is_windows) {
    const char* variable = os::library_path_variable;
    machine.environment.set(variable, without_link_folders(machine.environment.get(variable)));
  }
  const std::string python = python_among(machine, options);
  discover::Machine its_own = machine;
  // softcu cannot tell which Python a shim will start. For a shim it reads the packages that the
  // environment variables lead to, and those in its own environment.
  const bool is_shim = subject::binary_behind(machine, python) != python;
  if (!python.empty() && !is_shim) {
    its_own.executable = machine.executable = python;
    its_own.python_path = subject::python_path_of(machine, python);
    // A library that the Python's environment lacks may still come from softcu's own environment.
    discover::Folders folders;
    const base::Strings ours = discover::site_packages_of(folders, machine);
    machine.python_path = its_own.python_path;
    for (const std::string& folder : ours) base::add_once(machine.python_path, folder);
  }
  Subjects subjects{std::move(machine), {}, false, {}};
  // A program that softcu cannot read may still run. If it cannot, the system will say why.
  if (const Result<Needs> program = subject::read_file(its_own, options.program)) {
    subjects.needs.push_back(*program);
    subjects.has_program = true;
  }
  for (const std::string& name : options.subjects) {
    const Result<Needs> needs = subject::read_subject(its_own, name);
    if (!needs) return needs.error();
    const auto is_it = [&](const Needs& known) { return known.name == name; };
    if (std::none_of(subjects.needs.begin(), subjects.needs.end(), is_it))
      subjects.needs.push_back(*needs);
  }
  if (is_shim || (!python.empty() && !its_own.python_path.empty()))
    add_environment(its_own, subjects);
  base::report_progress("choosing the libraries");
  return subjects;
}

}  // namespace softcu::launch
