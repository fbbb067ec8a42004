#include "build/linker.hpp"

#include "base/quoting.hpp"
#include "binary/elf.hpp"
#include "build/outcome.hpp"
#include "build/real_linker.hpp"
#include "os/command.hpp"
#include "os/files.hpp"
#include "os/loader.hpp"
#include "os/path.hpp"
#include "os/process.hpp"

namespace softcu::build {
namespace {

using base::cat;
using base::Strings;

constexpr int not_runnable = 127;  // As from a shell
constexpr std::size_t most_output = std::size_t{1} << 30U;

int cannot_run(std::string_view linker, std::string_view problem) {
  os::write_to_stderr(
      base::printable(cat("softcu: cannot run the linker ", linker, ": ", problem, "\n")));
  return not_runnable;
}

Strings with_program(const std::string& program, Strings arguments) {
  arguments.insert(arguments.begin(), program);
  return arguments;
}

std::string contents_of(const os::TemporaryFile& file) {
  std::string bytes;
  os::read_whole(file.path(), most_output, bytes);
  return bytes;
}

/// Looks for a symbol that the output still imports from a library that it no longer depends on.
/// Returns a message that names the symbol, or "" if there is none.
std::string unmet_import(const LinkCommand& command, const std::vector<LinkedLibrary>& libraries) {
  binary::Elf output(command.output);
  const std::vector<binary::Import> imports = output.imports();
  for (const LinkedLibrary& library : libraries) {
    if (!library.is_cudas || base::contains(output.needed(), library.soname)) continue;
    binary::Elf provider(library.input->path);
    for (const binary::Import& import : imports) {
      if (import.library.empty() && provider.exports(import.name))
        return cat("no stand-in is safe for ", import.name, " of ", library.soname);
    }
  }
  return "";
}

/// Runs the rewritten link. The linker's output is shown only on success, because after a failure
/// the original link is run instead. On failure, `problem` holds the reason.
os::Ending try_rewritten(const std::string& linker, const LinkCommand& command,
                         const std::vector<LinkedLibrary>& libraries, const Rewrite& rewritten) {
  // mold does not take a weak function from an archive if another file has a strong one, so it
  // would prefer the real libraries to the stand-ins. With mold, the real libraries are therefore
  // left out and the stand-ins forced in, and `unmet_import` then checks that nothing is missing.
  const bool is_mold = base::has_text(os::file_name(os::real_path(linker)), "mold");
  Strings words = rewritten.words;
  const Strings& more = is_mold ? rewritten.anchors : rewritten.real_libraries;
  words.insert(words.end(), more.begin(), more.end());

  const os::TemporaryFile response;
  const os::TemporaryFile output;
  const os::TemporaryFile errors;
  if (errors.path().empty()) return {"there is no temporary folder to write to", 1, false};
  if (command.had_response_file) {
    os::append_to_file(response.path(), response_file_of(words));
    words = {"@" + response.path()};
  }
  os::Ending ending =
      os::run_and_wait(with_program(linker, words), {}, {output.path(), errors.path()});
  const std::string messages = contents_of(errors);
  if (ending.exit_code != 0) {
    ending.problem = messages.substr(0, messages.find('\n'));
    return ending;
  }
  if (is_mold && ending.problem.empty()) ending.problem = unmet_import(command, libraries);
  if (!ending.problem.empty()) return {ending.problem, 1, false};
  os::write_to_stdout(contents_of(output));
  os::write_to_stderr(messages);
  return ending;
}

void report(const Outcome& outcome) {
  // Prefer the log, because a build that probes its compiler may treat any text on stderr as
  // failure.
  if (const std::string log(os::variable(log_variable)); !log.empty())
    return os::append_to_file(log, log_record_of(outcome));
  for (const std::string& line : warning_lines({outcome}))
    os::write_to_stderr(base::printable(cat("softcu: warning: ", line, "\n")));
}

}  // namespace

std::string archive_folder_of(const std::string& binary) {
  for (const std::string& prefix : {os::parent(binary), os::parent(os::parent(binary))}) {
    if (os::is_file(prefix + "/lib/libsoftcu.a") && !os::status(prefix).is_public)
      return prefix + "/lib";
  }
  return "";
}

int run_as_linker(std::string_view own_name, const Strings& arguments) {
  const std::string linker = real_linker(own_name);
  if (linker.empty()) return cannot_run(real_linker_name(own_name), "it is not on PATH");
  const LinkCommand command = parse_link_command(arguments);
  if (!command.is_dynamic)
    return cannot_run(linker, os::execute(with_program(linker, arguments), {}));

  const std::vector<std::string_view> also = base::split(os::variable(libraries_variable), '/');
  const std::vector<LinkedLibrary> libraries =
      linked_libraries(command, {also.begin(), also.end()});
  Rewrite rewritten = rewrite(command, libraries, archive_folder_of(os::executable_path()));
  os::Ending ending{"", 1, false};
  const bool is_rewritten = !rewritten.words.empty();
  if (is_rewritten) ending = try_rewritten(linker, command, libraries, rewritten);
  if (ending.exit_code != 0 && !ending.was_interrupted) {
    // Fall back to the original link. Whatever links without softcu must still link, and a real
    // error must read as it would without softcu.
    if (is_rewritten) {
      const std::string reason = cat("the link failed with softcu in it (", ending.problem, ")");
      for (const LinkedLibrary& library : libraries) rewritten.kept.emplace(library.soname, reason);
    }
    ending = os::run_and_wait(with_program(linker, arguments), {});
    if (!ending.problem.empty()) return cannot_run(linker, ending.problem);
  }
  if (ending.exit_code == 0 && os::is_file(command.output))
    report(outcome_of(command, libraries, rewritten));
  return ending.exit_code;
}

}  // namespace softcu::build
