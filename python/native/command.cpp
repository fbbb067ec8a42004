// The softcu command, with the interpreter's sys.path.
#include "cli/commands.hpp"
#include "core.hpp"

namespace softcu::python {

void add_command(nb::module_& module) {
  module.def("run_command", [](const nb::list& arguments) {
    base::Strings words;
    for (const nb::handle word : arguments) words.push_back(from_path(word));
    return searching([&] { return cli::run(words, probe_command()); });
  });
}

}  // namespace softcu::python
