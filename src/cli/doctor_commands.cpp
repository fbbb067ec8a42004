// The commands doctor and compare.
#include <random>

#include "base/quoting.hpp"
#include "cli/output.hpp"
#include "cli/progress_line.hpp"
#include "doctor/comparison.hpp"
#include "doctor/examination.hpp"
#include "doctor/frames.hpp"
#include "os/command.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace softcu::cli {
namespace {

using base::cat;
using base::Json;

constexpr std::size_t largest_file = std::size_t{2048} << 20U;

std::string coloured(std::string text) {
  if (!os::stdout_is_terminal() || !os::variable("NO_COLOR").empty() ||
      os::variable("TERM") == "dumb")
    return text;
  for (const auto& [word, code] :
       {std::pair{"error:", "1;31"}, {"warning:", "1;33"}, {"note:", "1"}}) {
    text = base::replace_all(text, cat("\n", word), cat("\n\x1b[", code, "m", word, "\x1b[0m"));
  }
  return text;
}

/// A cluster's launcher mixes its tasks' output line by line, so a report stays whole only if it is
/// one line.
std::string on_one_line(std::string_view json) {
  std::string line;
  for (const std::string_view piece : base::split(json, '\n')) line += base::trim(piece);
  return line;
}

/// Each line is written by itself, so that tasks which share a pipe mix only whole lines.
int print_framed(std::string_view report) {
  std::random_device random;
  for (const std::string& line :
       doctor::frames_of(report, std::uniform_int_distribution<std::uint64_t>()(random))) {
    if (const int code = print(line); code != fine) return code;
  }
  return fine;
}

std::string count_of(std::size_t count, std::string_view noun) {
  return cat(base::decimal(count), " ", noun, count == 1 ? "" : "s");
}

std::string text_of(const std::vector<doctor::Group>& groups) {
  constexpr std::size_t most_names = 8;
  std::size_t total = 0;
  std::string text;
  for (const doctor::Group& group : groups) {
    const std::size_t size = group.machines.size();
    const base::Strings names(
        group.machines.begin(),
        group.machines.begin() + static_cast<std::ptrdiff_t>(std::min(size, most_names)));
    text +=
        cat("\n", count_of(size, "machine"), total == 0 ? ", the usual" : "", ": ",
            base::join(names, ", "),
            size > most_names ? cat(" and ", base::decimal(size - most_names), " more") : "", "\n");
    total += size;
    for (const auto& [what, value, usual] : group.differences) {
      text += cat("  ", what, ": ", value.empty() ? "none" : value, " (usually ",
                  usual.empty() ? "none" : usual, ")\n");
    }
  }
  return cat(count_of(total, "report"),
             groups.size() == 1 ? ", all alike" : cat(" in ", count_of(groups.size(), "group")),
             "\n", text);
}

Json json_of(const std::vector<doctor::Group>& groups, const base::Strings& problems) {
  std::vector<Json> elements;
  for (const doctor::Group& group : groups) {
    std::vector<Json> differences;
    for (const auto& [what, value, usual] : group.differences) {
      differences.push_back(Json::object({{"what", Json::string(what)},
                                          {"value", Json::string_or_null(value)},
                                          {"usual", Json::string_or_null(usual)}}));
    }
    elements.push_back(Json::object(
        {{"machines", Json::strings(group.machines)}, {"differences", Json::array(differences)}}));
  }
  return Json::object({{"groups", Json::array(elements)}, {"unreadable", Json::strings(problems)}});
}

/// Reads and groups the reports in some files, and adds to `problems` what it cannot read.
std::vector<doctor::Group> groups_in(const base::Strings& paths, base::Strings& problems) {
  doctor::Comparison comparison;
  std::size_t count = 0;
  for (const std::string& path : paths) {
    const std::string name = path == "-" ? "stdin" : path;
    // The program that fills a pipe may be writing to the same terminal.
    base::report_progress(os::is_file(path) ? cat("reading ", name) : "");
    std::string bytes;
    if (const std::string problem = os::read_whole(path, largest_file, bytes); !problem.empty()) {
      problems.push_back(cat(path, ": ", problem));
      continue;
    }
    base::report_progress(cat("reading ", name));
    const auto add = [&](std::string machine, const doctor::Facts& facts) {
      comparison.add(std::move(machine), facts);
      base::report_progress(cat("read ", count_of(++count, "report"), ", now in ", name));
    };
    for (std::string& problem : doctor::read_reports(bytes, name, add))
      problems.push_back(std::move(problem));
  }
  base::report_progress(cat("comparing ", count_of(count, "report")));
  return comparison.groups();
}

}  // namespace

int doctor_command(const Arguments& arguments) {
  doctor::Options options;
  if (!arguments.operands.empty()) options.subject = arguments.operands[0];
  options.probes = !arguments.no_probes;
  if (arguments.timeout != 0) options.timeout_seconds = arguments.timeout;
  options.command = arguments.own_command;
  options.redact = arguments.redact;
  const bool is_for_a_program = arguments.json || arguments.framed;
  // A watched command has the terminal to itself, and its last line must not be overwritten.
  const Result<doctor::Report> result =
      with_progress(!is_for_a_program && !arguments.watch, "searching this machine", [&] {
        return doctor::examine(options, {arguments.all, arguments.rest, is_for_a_program});
      });
  if (!result) return report(result.error(), arguments);
  // With --framed, an error in the report does not fail the command. A launcher ends the other
  // tasks when one fails, and their reports would be lost.
  if (arguments.framed) return print_framed(on_one_line(result->json));
  const int code =
      !arguments.json
          ? print(coloured(result->text))
          : print((os::stdout_is_terminal() ? result->json : on_one_line(result->json)) + "\n");
  const bool has_error =
      !result->findings.empty() && result->findings[0].severity == doctor::Severity::error;
  return has_error ? failed : code;
}

int compare_command(const Arguments& arguments) {
  base::Strings problems;
  const std::vector<doctor::Group> groups = with_progress(!arguments.json, "", [&] {
    return groups_in(arguments.operands.empty() ? base::Strings{"-"} : arguments.operands,
                     problems);
  });
  for (const std::string& problem : problems)
    os::write_to_stderr(Error{problem, ""}.message() + "\n");
  const int code = arguments.json   ? print(json_of(groups, problems))
                   : groups.empty() ? fine
                                    : print(base::printable(text_of(groups)));
  return problems.empty() ? code : failed;
}

}  // namespace softcu::cli
