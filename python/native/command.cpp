// The softcu command as Python runs it, which also searches the interpreter's sys.path.
#include "cli/commands.hpp"
#include "cli/progress_line.hpp"
#include "core.hpp"

namespace softcu::python {

void add_command(nb::module_& module) {
  module.def("run_command", [](const nb::list& arguments) {
    base::Strings words;
    for (const nb::handle word : arguments) words.push_back(from_path(word));
    return searching([&] { return cli::run(words, probe_command()); });
  });
  module.def("with_progress", [](bool is_wanted, const nb::callable& work) {
    return cli::with_progress(is_wanted, "", work);
  });
}

}  // namespace softcu::python
