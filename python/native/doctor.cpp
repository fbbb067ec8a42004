// softcu.doctor.
#include <softcu/doctor.hpp>

#include "core.hpp"
#include "os/files.hpp"
#include "os/loader.hpp"
#include "os/path.hpp"

namespace softcu::python {

std::vector<std::string> probe_command() {
  const std::string command =
      os::child(os::parent(os::own_library_path()), base::cat("bin/softcu", os::program_suffix));
  return os::is_file(command) ? base::Strings{command} : base::Strings();
}

void add_doctor(nb::module_& module) {
  module.def("doctor", [](nb::handle subject, bool probes, int timeout, bool redact) {
    doctor::Options options;
    options.subject = from_path(subject);
    options.probes = probes;
    options.timeout_seconds = timeout;
    options.redact = redact;
    options.command = probe_command();
    const doctor::Report report = or_raise(searching([&] { return doctor::examine(options); }));
    return nb::make_tuple(to_text(report.json), to_text(report.text));
  });
}

}  // namespace softcu::python
