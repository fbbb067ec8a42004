#include "cli/output.hpp"

#include "base/quoting.hpp"
#include "os/command.hpp"
#include "os/environment.hpp"

namespace softcu::cli {

using base::cat;
using base::Json;

int print(std::string_view bytes) {
  const std::string problem = os::write_to_stdout(bytes);
  if (problem.empty()) return fine;
  os::write_to_stderr(cat("error: cannot write the output: ", problem, "\n"));
  return failed;
}

int print(const Json& json) { return print(json.text() + "\n"); }

int print_exact(std::string_view text) {
  return os::stdout_is_terminal() ? print(base::printable(text)) : print(text);
}

void warn(const base::Strings& warnings) {
  for (const std::string& warning : warnings) {
    os::write_to_stderr(
        base::printable(cat("warning: ", base::replace_all(warning, "\n", "\n         "), "\n")));
  }
}

int report(const Error& error, const Arguments& arguments) {
  if (arguments.json) print(Json::object({{"error", json_of(error)}}));
  os::write_to_stderr(error.message() + "\n");
  return failed;
}

Json json_of(const Error& error) {
  return Json::object({{"cause", Json::string(error.cause)}, {"fix", Json::string(error.fix)}});
}

Json::Members members_of(const Component& component) {
  return {{"name", Json::string(component.name)},
          {"path", Json::string(component.path)},
          {"version", Json::string_or_null(component.version)},
          {"cuda_major", Json::number_or_null(component.cuda_major)},
          {"source", Json::string(component.source)}};
}

}  // namespace softcu::cli
