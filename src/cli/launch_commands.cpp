// run and env.
#include "base/quoting.hpp"
#include "cli/output.hpp"
#include "launch/launch.hpp"
#include "os/command.hpp"
#include "os/shell.hpp"

namespace softcu::cli {
namespace {

using base::cat;
using base::Json;

Result<launch::Environment> prepare(const std::string& program, const Arguments& arguments) {
  Result<launch::Environment> prepared = launch::prepare(
      {program, arguments.subjects, arguments.query.cuda_major, !arguments.no_bridges});
  if (!prepared) return prepared;
  warn(prepared->warnings);
  for (const std::string& bridge : prepared->bridges) {
    os::write_to_stderr(base::printable(cat("softcu: ", bridge, "\n")));
  }
  return prepared;
}

}  // namespace

int run_command(const Arguments& arguments) {
  const std::string& name = arguments.rest[0];
  const auto prepared = prepare(os::find_program(name), arguments);
  if (!prepared) return report(prepared.error(), arguments);
  const std::string problem = os::execute(arguments.rest, prepared->variables);
  return report({cat("cannot run ", name, ": ", problem), ""}, arguments);
}

int env_command(const Arguments& arguments) {
  const auto prepared = prepare("", arguments);
  if (!prepared) return report(prepared.error(), arguments);
  Json::Members members;
  std::string script;
  for (const auto& [name, value] : prepared->variables) {
    members.emplace_back(name, Json::string(value));
    script += os::set_command(name, value) + "\n";
  }
  return arguments.json ? print(Json::object(members)) : print_exact(script);
}

}  // namespace softcu::cli
