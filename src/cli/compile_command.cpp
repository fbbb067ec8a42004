#include <softcu/jit.hpp>

#include "base/quoting.hpp"
#include "cli/output.hpp"
#include "cli/progress_line.hpp"
#include "os/command.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace softcu::cli {
namespace {

using base::cat;
using base::Json;

constexpr std::size_t largest_source = std::size_t{256} << 20U;

jit::Format format_for(const std::string& output) {
  const std::string name = base::lower(output);
  if (name.empty() || base::ends_with(name, ".ptx")) return jit::Format::ptx;
  return base::ends_with(name, ".cubin") ? jit::Format::cubin : jit::Format::automatic;
}

Result<jit::Output> compile_file(const std::string& path, const std::string& output,
                                 const Arguments& arguments) {
  if (os::is_file(output) && os::status(output).id == os::status(path).id) {
    return Error{cat("the output would overwrite the source, ", path), "give -o another name"};
  }
  std::string source;
  if (const std::string problem = os::read_whole(path, largest_source, source); !problem.empty()) {
    return Error{cat("cannot read ", path, ": ", problem), ""};
  }
  jit::Options options;
  // NVRTC looks for `#include "x.h"` first in the folder of this name. With the bare file name, a
  // header in the working directory would hide the one beside the source.
  options.name = path == "-" ? "stdin.cu" : path;
  options.arch = arguments.arch;
  options.format = format_for(output);
  options.cuda_major = arguments.query.cuda_major;
  options.flags = arguments.compiler_flags;
  options.flags.insert(options.flags.begin(), cat("-I", os::parent(path)));
  options.flags.insert(options.flags.end(), arguments.rest.begin(), arguments.rest.end());
  return with_progress(!arguments.json, cat("compiling ", os::file_name(options.name)),
                       [&] { return jit::compile(source, options); });
}

}  // namespace

int compile_command(const Arguments& arguments) {
  const std::string output = arguments.output == "-" ? "" : arguments.output;
  const Result<jit::Output> result = compile_file(arguments.operands[0], output, arguments);
  if (!result) return report(result.error(), arguments);
  if (!result->log.empty()) os::write_to_stderr(base::printable(result->log) + "\n");
  warn(result->warnings);
  if (const std::string problem = output.empty() ? "" : os::write_whole(output, result->code);
      !problem.empty()) {
    return report({cat("cannot write ", output, ": ", problem), ""}, arguments);
  }
  if (!arguments.json) return output.empty() ? print_exact(result->code) : fine;
  return print(
      Json::object({{"format", Json::string(result->format == jit::Format::ptx ? "ptx" : "cubin")},
                    {"output", Json::string_or_null(output)},
                    {"code", output.empty() ? Json::string(result->code) : Json::null()},
                    {"compiler", Json::object(members_of(result->compiler))},
                    {"log", Json::string(result->log)},
                    {"warnings", Json::strings(result->warnings)}}));
}

}  // namespace softcu::cli
