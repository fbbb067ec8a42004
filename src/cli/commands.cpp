#include "cli/output.hpp"
#include "doctor/probe_helper.hpp"
#include "os/environment.hpp"

namespace softcu::cli {
namespace {

using base::cat;

struct Command {
  enum Takes { nothing, operand, operand_and_rest, optional_operand, any_operands, program };

  std::string_view name;
  std::string_view synopsis;
  std::string_view purpose;
  std::string_view flags;
  Takes takes;
  int (*function)(const Arguments&);
};

constexpr std::string_view query_synopsis =
    "NAME [--headers] [--cuda-major N] [--min-version V] [--json]";
constexpr std::string_view query_flags = "--headers --cuda-major --min-version --json";

/// The Python package answers this command itself, before it gets here.
int fix_command(const Arguments& arguments) {
  return report({"this softcu belongs to no Python environment, so it has none to fix",
                 "in that environment, install softcu with pip and run python -m softcu fix"},
                arguments);
}

constexpr Command commands[] = {
    {"find", query_synopsis, "Print the path of a component, such as nvrtc, driver or ptxas.",
     query_flags, Command::operand, find_command},
    {"explain", query_synopsis, "Show every candidate, and why it is taken or passed over.",
     query_flags, Command::operand, explain_command},
    {"list", "[--json]", "Show every installation and what it holds.", "--json", Command::nothing,
     list_command},
    {"compile",
     "FILE.cu [--arch sm_90] [-o OUT] [-I DIR] [-D NAME] [--cuda-major N] [--json] [-- FLAG...]",
     "Compile with NVRTC: PTX to stdout or OUT.ptx, a cubin to OUT.cubin. Needs no GPU.",
     "--arch -o -I -D --cuda-major --json", Command::operand_and_rest, compile_command},
    {"run",
     "[--for PROGRAM|PACKAGE] [--no-bridges] [--toolkit] [--alias-cuda] [--cuda-major N]\n"
     "           -- PROGRAM [ARGUMENT...]",
     "Run a program that does not use softcu, with the CUDA libraries that it lacks.\n"
     "    With --alias-cuda, Python imports softcu as cuda.bindings and cuda.pathfinder.",
     "--for --no-bridges --toolkit --alias-cuda --cuda-major", Command::program, run_command},
    {"env", "[--for PROGRAM|PACKAGE] [--no-bridges] [--toolkit] [--cuda-major N] [--json]",
     "Print the same as shell commands, for eval \"$(softcu env)\".",
     "--for --no-bridges --toolkit --cuda-major --json", Command::nothing, env_command},
    {"build", "[--library NAME] [--toolkit [--cuda-major N]] -- COMMAND [ARGUMENT...]",
     "Run a build, and make every link in it take softcu in place of CUDA's libraries.",
     "--library --toolkit --cuda-major", Command::program, build_command},
    {"fix", "[PACKAGE...] [--dry-run] [--list] [--undo] [--json]",
     "Make Python packages find their CUDA libraries in this environment from now on.",
     "--dry-run --list --undo --json", Command::any_operands, fix_command},
    {"doctor",
     "[BINARY or PACKAGE] [--all] [--no-probes] [--timeout SECONDS] [--redact]\n"
     "              [--json or --framed] [--watch -- COMMAND...]",
     "Say whether CUDA, or one program, will run here; if not, why, and how to fix it.",
     "--all --no-probes --timeout --redact --json --framed --watch", Command::optional_operand,
     doctor_command},
    {"compare", "[REPORT.json...] [--json]",
     "Group many machines' doctor reports, and show how the odd ones differ.", "--json",
     Command::any_operands, compare_command},
};

std::string usage_of(const Command& command) {
  return cat("softcu ", command.name, " ", command.synopsis, "\n    ", command.purpose, "\n");
}

std::string usage() {
  std::string text =
      "Finds the CUDA components on this machine, and picks a set that works together.\n\n";
  for (const Command& command : commands) text += usage_of(command);
  return text + "\nExit codes: 0 fine, 1 not found or failed, 2 wrong usage.\n";
}

int misuse(const std::string& cause, const std::string& help) {
  os::write_to_stderr(cat(Error{cause, ""}.message(), "\n\n", help));
  return misused;
}

std::string operand_problem(const Command& command, Arguments& arguments) {
  if (command.function == build_command && arguments.query.cuda_major != 0 && !arguments.toolkit)
    return "--cuda-major chooses the toolkit, so it needs --toolkit";
  if (command.takes == Command::program) return arguments.rest.empty() ? "no program to run" : "";
  if (arguments.watch) {
    return arguments.operands.empty() && !arguments.rest.empty()
               ? ""
               : "--watch takes a command after \"--\", and no other subject";
  }
  const std::size_t wanted = command.takes == Command::nothing ? 0 : 1;
  // "--" also lets an operand start with a dash.
  while (!arguments.rest.empty() &&
         (arguments.operands.size() < wanted || command.takes != Command::operand_and_rest)) {
    arguments.operands.push_back(arguments.rest.front());
    arguments.rest.erase(arguments.rest.begin());
  }
  if (command.takes == Command::any_operands) return "";
  if (arguments.operands.size() > wanted)
    return cat("unexpected \"", arguments.operands[wanted], "\"");
  if (arguments.operands.size() == wanted || command.takes == Command::optional_operand) return "";
  return cat(command.name, " needs a ", command.synopsis.substr(0, command.synopsis.find(' ')));
}

int run_one(const Command& command, const base::Strings& words, const base::Strings& own_command) {
  const Result<Arguments> parsed =
      parse_arguments(words, command.flags, command.takes == Command::program);
  if (!parsed) return misuse(parsed.error().cause, usage_of(command));
  if (parsed->help) return print(usage_of(command));
  Arguments arguments = *parsed;
  arguments.own_command = own_command;
  const std::string problem = operand_problem(command, arguments);
  return problem.empty() ? command.function(arguments) : misuse(problem, usage_of(command));
}

}  // namespace

int run(const base::Strings& words, const base::Strings& own_command) {
  if (words.empty()) return misuse("no command", usage());
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") return print(usage());
  if (words[0] == "--version") return print("softcu " SOFTCU_VERSION "\n");
  if (words[0] == "probe") return doctor::run_probe_helper({words.begin() + 1, words.end()});
  for (const Command& command : commands) {
    if (command.name == words[0])
      return run_one(command, {words.begin() + 1, words.end()}, own_command);
  }
  return misuse(cat("unknown command \"", words[0], "\""), usage());
}

}  // namespace softcu::cli
