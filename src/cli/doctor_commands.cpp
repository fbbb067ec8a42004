// doctor and compare.
#include <random>

#include "base/quoting.hpp"
#include "cli/output.hpp"
#include "doctor/comparison.hpp"
#include "doctor/examination.hpp"
#include "doctor/frames.hpp"
#include "os/command.hpp"
#include "os/environment.hpp"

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

/// Launchers mix their tasks' output line by line, so a report that is one line survives.
std::string on_one_line(std::string_view json) {
  std::string line;
  for (const std::string_view piece : base::split(json, '\n')) line += base::trim(piece);
  return line;
}

/// One write for each line, so that tasks which share a pipe mix only whole lines.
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

}  // namespace

int doctor_command(const Arguments& arguments) {
  doctor::Options options;
  if (!arguments.operands.empty()) options.subject = arguments.operands[0];
  options.probes = !arguments.no_probes;
  if (arguments.timeout != 0) options.timeout_seconds = arguments.timeout;
  options.command = arguments.own_command;
  options.redact = arguments.redact;
  const Result<doctor::Report> result =
      doctor::examine(options, {arguments.all, arguments.rest, arguments.json || arguments.framed});
  if (!result) return report(result.error(), arguments);
  // A launcher ends the other tasks when one fails, and their reports would be lost.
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
  doctor::Comparison comparison;
  base::Strings problems;
  for (const std::string& path :
       arguments.operands.empty() ? base::Strings{"-"} : arguments.operands) {
    std::string bytes;
    if (const std::string problem = os::read_whole(path, largest_file, bytes); !problem.empty()) {
      problems.push_back(cat(path, ": ", problem));
      continue;
    }
    const auto add = [&](std::string machine, const doctor::Facts& facts) {
      comparison.add(std::move(machine), facts);
    };
    for (std::string& problem : doctor::read_reports(bytes, path == "-" ? "stdin" : path, add))
      problems.push_back(std::move(problem));
  }
  for (const std::string& problem : problems)
    os::write_to_stderr(Error{problem, ""}.message() + "\n");
  const std::vector<doctor::Group> groups = comparison.groups();
  const int code = arguments.json   ? print(json_of(groups, problems))
                   : groups.empty() ? fine
                                    : print(base::printable(text_of(groups)));
  return problems.empty() ? code : failed;
}

}  // namespace softcu::cli
