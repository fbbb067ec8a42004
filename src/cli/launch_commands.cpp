// The commands run, env and build.
#include "base/quoting.hpp"
#include "build/build.hpp"
#include "build/toolkit.hpp"
#include "cli/output.hpp"
#include "cli/progress_line.hpp"
#include "launch/launch.hpp"
#include "os/command.hpp"
#include "os/shell.hpp"

namespace softcu::cli {
namespace {

using base::cat;
using base::Json;

using Variables = os::Environment::Variables;

Result<Variables> toolkit_if_wanted(const Arguments& arguments) {
  if (!arguments.toolkit) return Variables();
  return with_progress(!arguments.json, "setting up a CUDA toolkit",
                       [&] { return build::toolkit_variables(arguments.query.cuda_major); });
}

void tell(std::string_view start, const base::Strings& lines) {
  for (const std::string& line : lines)
    os::write_to_stderr(base::printable(cat(start, line, "\n")));
}

Result<Variables> prepare(const std::string& program, const Arguments& arguments) {
  const Result<Variables> toolkit = toolkit_if_wanted(arguments);
  if (!toolkit) return toolkit.error();
  const launch::Options options{program, arguments.subjects, arguments.query.cuda_major,
                                !arguments.no_bridges};
  const Result<launch::Environment> prepared =
      with_progress(!arguments.json, "finding out which libraries are needed",
                    [&] { return launch::prepare(options); });
  if (!prepared) return prepared.error();
  warn(prepared->warnings);
  tell("softcu: ", prepared->bridges);
  Variables variables = prepared->variables;
  variables.insert(variables.end(), toolkit->begin(), toolkit->end());
  return variables;
}

}  // namespace

int run_command(const Arguments& arguments) {
  // The Python package takes this flag out, and acts on it, before the command gets here.
  if (arguments.alias_cuda) {
    return report(
        {"this softcu belongs to no Python environment, so it cannot stand in for cuda.bindings",
         "in that environment, install softcu with pip and run python -m softcu run"},
        arguments);
  }
  const std::string& name = arguments.rest[0];
  const auto prepared = prepare(os::find_program(name), arguments);
  if (!prepared) return report(prepared.error(), arguments);
  const std::string problem = os::execute(arguments.rest, *prepared);
  return report({cat("cannot run ", name, ": ", problem), ""}, arguments);
}

int env_command(const Arguments& arguments) {
  const auto prepared = prepare("", arguments);
  if (!prepared) return report(prepared.error(), arguments);
  Json::Members members;
  std::string script;
  for (const auto& [name, value] : *prepared) {
    members.emplace_back(name, Json::string(value));
    script += os::set_command(name, value) + "\n";
  }
  return arguments.json ? print(Json::object(members)) : print_exact(script);
}

int build_command(const Arguments& arguments) {
  const Result<Variables> toolkit = toolkit_if_wanted(arguments);
  if (!toolkit) return report(toolkit.error(), arguments);
  const auto summary = build::run_build(arguments.rest, arguments.libraries, *toolkit);
  if (!summary) return report(summary.error(), arguments);
  tell("softcu: switched ", summary->switched);
  warn(summary->warnings);
  return summary->exit_code;
}

}  // namespace softcu::cli
