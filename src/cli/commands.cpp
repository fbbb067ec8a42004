// The table of commands, and the way from a command line to one of them.
#include "cli/help.hpp"
#include "cli/output.hpp"
#include "doctor/probe_helper.hpp"
#include "os/environment.hpp"

namespace softcu::cli {
namespace {

using base::cat;

struct Command {
  enum Takes { nothing, operand, operand_and_rest, optional_operand, any_operands, program };

  std::string_view name;
  const std::string_view& help;
  std::string_view flags;  ///< Separated by spaces
  Takes takes;
  int (*function)(const Arguments&);
};

constexpr std::string_view query_flags = "--headers --cuda-major --min-version --json";

/// The Python package carries out `fix` itself. It comes here only for --help and wrong usage,
/// which never reach this function.
int fix_command(const Arguments& arguments) {
  return report({"this softcu belongs to no Python environment, so it has none to fix",
                 "in that environment, install softcu with pip and run python -m softcu fix"},
                arguments);
}

constexpr Command commands[] = {
    {"find", help::find, query_flags, Command::operand, find_command},
    {"explain", help::explain, query_flags, Command::operand, explain_command},
    {"list", help::list, "--json", Command::nothing, list_command},
    {"compile", help::compile, "--arch -o -I -D --cuda-major --json", Command::operand_and_rest,
     compile_command},
    {"run", help::run, "--for --no-bridges --toolkit --alias-cuda --cuda-major", Command::program,
     run_command},
    {"env", help::env, "--for --no-bridges --toolkit --cuda-major --json", Command::nothing,
     env_command},
    {"build", help::build, "--library --toolkit --cuda-major", Command::program, build_command},
    {"fix", help::fix, "--dry-run --list --undo --json", Command::any_operands, fix_command},
    {"doctor", help::doctor, "--all --no-probes --timeout --redact --json --framed --watch",
     Command::optional_operand, doctor_command},
    {"compare", help::compare, "--json", Command::any_operands, compare_command},
};

const Command* command_named(std::string_view name) {
  for (const Command& command : commands) {
    if (command.name == name) return &command;
  }
  return nullptr;
}

/// Prints the cause, and the usage of `command` or, if that is null, of softcu as a whole.
int misuse(const std::string& cause, const Command* command = nullptr) {
  os::write_to_stderr(
      cat(Error{cause, ""}.message(), "\n\n",
          help::usage_in(command != nullptr ? command->help : help::overview),
          command != nullptr
              ? cat("Run \"softcu ", command->name, " --help\" for the options and examples.\n")
              : "Run \"softcu --help\" for the list of commands.\n"));
  return misused;
}

bool asks_for_help(std::string_view word) {
  return word == "help" || word == "--help" || word == "-h";
}

int unknown_command(const std::string& name) {
  return misuse(cat("unknown command \"", name, "\""));
}

/// `softcu help` and `softcu help COMMAND`.
int help_command(const base::Strings& topics) {
  if (topics.size() > 1) return misuse(cat("unexpected \"", topics[1], "\""));
  if (topics.empty() || asks_for_help(topics[0])) return print(help::overview);
  const Command* command = command_named(topics[0]);
  return command != nullptr ? print(command->help) : unknown_command(topics[0]);
}

/// Says what is wrong with the operands, or gives "". It moves the operands that follow "--" from
/// `arguments.rest` to `arguments.operands`.
std::string operand_problem(const Command& command, Arguments& arguments) {
  if (command.function == build_command && arguments.query.cuda_major != 0 && !arguments.toolkit)
    return "--cuda-major chooses the toolkit, so it needs --toolkit";
  if (command.takes == Command::program) return arguments.rest.empty() ? "no program to run" : "";
  if (arguments.watch) {
    return arguments.operands.empty() && !arguments.rest.empty()
               ? ""
               : "--watch takes a command after \"--\", and no other program or package";
  }
  const std::size_t wanted = command.takes == Command::nothing ? 0 : 1;
  // "--" also lets an operand start with a dash.
  while (!arguments.rest.empty() &&
         (arguments.operands.size() < wanted || command.takes != Command::operand_and_rest)) {
    arguments.operands.push_back(arguments.rest.front());
    arguments.rest.erase(arguments.rest.begin());
  }
  if (arguments.list && arguments.undo) return "--list and --undo cannot be used together";
  if (arguments.list && !arguments.operands.empty()) return "--list takes no package";
  if (command.takes == Command::any_operands) return "";
  if (arguments.operands.size() > wanted)
    return cat("unexpected \"", arguments.operands[wanted], "\"");
  if (arguments.operands.size() == wanted || command.takes == Command::optional_operand) return "";
  return cat(command.name, " needs a ", command.function == compile_command ? "FILE.cu" : "NAME");
}

int run_one(const Command& command, const base::Strings& words, const base::Strings& own_command) {
  const Result<Arguments> parsed =
      parse_arguments(words, command.flags, command.takes == Command::program);
  if (!parsed) return misuse(parsed.error().cause, &command);
  if (parsed->help) return print(command.help);
  Arguments arguments = *parsed;
  arguments.own_command = own_command;
  const std::string problem = operand_problem(command, arguments);
  return problem.empty() ? command.function(arguments) : misuse(problem, &command);
}

}  // namespace

int run(const base::Strings& words, const base::Strings& own_command) {
  if (words.empty()) return misuse("no command");
  const base::Strings rest(words.begin() + 1, words.end());
  if (asks_for_help(words[0])) return help_command(rest);
  if (words[0] == "--version") return print("softcu " SOFTCU_VERSION "\n");
  if (words[0] == "probe") return doctor::run_probe_helper(rest);
  const Command* command = command_named(words[0]);
  return command != nullptr ? run_one(*command, rest, own_command) : unknown_command(words[0]);
}

}  // namespace softcu::cli
