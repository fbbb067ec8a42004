// run and env.
#include "cli/output.hpp"
#include "launch/launch.hpp"
#include "os/command.hpp"
#include "os/shell.hpp"

namespace softcu::cli {

using base::cat;
using base::Json;

int run_command(const Arguments& arguments) {
  const std::string& name = arguments.rest[0];
  const auto prepared = launch::prepare(os::find_program(name), arguments.query.cuda_major);
  if (!prepared) return report(prepared.error(), arguments);
  warn(prepared->warnings);
  const std::string problem = os::execute(arguments.rest, launch::variable, prepared->value);
  return report({cat("cannot run ", name, ": ", problem), ""}, arguments);
}

int env_command(const Arguments& arguments) {
  const auto prepared = launch::prepare("", arguments.query.cuda_major);
  if (!prepared) return report(prepared.error(), arguments);
  warn(prepared->warnings);
  const std::string& value = prepared->value;
  if (arguments.json) {
    return print(value.empty() ? Json::object({})
                               : Json::object({{launch::variable, Json::string(value)}}));
  }
  return value.empty() ? fine : print_exact(os::set_command(launch::variable, value) + "\n");
}

}  // namespace softcu::cli
