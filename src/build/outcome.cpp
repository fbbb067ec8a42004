#include "build/outcome.hpp"

#include "base/json.hpp"
#include "base/json_reader.hpp"
#include "binary/elf.hpp"
#include "os/path.hpp"

namespace softcu::build {
namespace {

using base::cat;
using base::Json;
using base::Strings;

constexpr std::size_t most_names = 3;

std::string some_of(const Strings& names) {
  if (names.size() <= most_names) return base::join(names, ", ");
  return cat(base::join({names.begin(), names.begin() + most_names}, ", "), " and ",
             base::decimal(names.size() - most_names), " more");
}

const LinkedLibrary* with_soname(const std::vector<LinkedLibrary>& libraries,
                                 std::string_view soname) {
  const auto found = std::find_if(libraries.begin(), libraries.end(),
                                  [&](const LinkedLibrary& each) { return each.soname == soname; });
  return found != libraries.end() ? &*found : nullptr;
}

std::string why_still_needed(binary::Elf& output, const LinkedLibrary* library,
                             const Rewrite& rewrite) {
  if (library == nullptr) return "softcu did not find it among the linker's arguments";
  if (const auto kept = rewrite.kept.find(library->soname); kept != rewrite.kept.end())
    return kept->second;
  // A program holds its own copy of a library's variable, so the name may be among its exports.
  binary::Elf provider(library->input->path);
  const auto versions = provider.defined_versions();
  Strings symbols;
  for (const std::string& name : output.dynamic_symbols()) {
    if (provider.exports(name) && !base::contains(versions, name)) base::add_once(symbols, name);
  }
  return cat("no stand-in is safe for its C++ symbols and variables",
             symbols.empty() ? "" : cat(" (", some_of(symbols), ")"));
}

/// The CUDA libraries that a shared library of the link brings with it.
void add_brought(const std::vector<LinkedLibrary>& libraries, const LinkedLibrary& user,
                 Strings& seen, Strings& brought) {
  for (const std::string& soname : user.needed) {
    if (base::contains(seen, soname)) continue;
    seen.push_back(soname);
    if (is_cuda_library(soname)) {
      brought.push_back(soname);
    } else if (const LinkedLibrary* next = with_soname(libraries, soname)) {
      add_brought(libraries, *next, seen, brought);
    }
  }
}

void warn_of_dependencies(binary::Elf& output, const std::vector<LinkedLibrary>& libraries,
                          const Rewrite& rewrite, Strings& warnings) {
  for (const std::string& soname : output.needed()) {
    const LinkedLibrary* library = with_soname(libraries, soname);
    if (library != nullptr ? library->is_cudas : is_cuda_library(soname)) {
      warnings.push_back(
          cat("still needs ", soname, " to start: ", why_still_needed(output, library, rewrite)));
    } else if (library != nullptr) {
      Strings seen;
      Strings brought;
      add_brought(libraries, *library, seen, brought);
      if (brought.empty()) continue;
      warnings.push_back(cat("still needs ", some_of(brought), " to start, through ", soname,
                             ", which was linked without softcu"));
    }
  }
}

Strings texts_of(const base::JsonValue& list) {
  Strings texts;
  for (const base::JsonValue& each : list.children) texts.push_back(each.text);
  return texts;
}

/// Makes one line for each statement, which names all the outputs that it applies to. Outputs that
/// no longer exist, such as a configure script's probes, are not named; if none exists, they are
/// counted.
Strings grouped(const std::vector<Outcome>& outcomes, Strings (*statements_of)(const Outcome&)) {
  struct Group {
    Strings names;
    std::size_t gone = 0;
  };
  const std::string here = os::real_path(".") + "/";
  std::map<std::string, Group> groups;
  for (const Outcome& outcome : outcomes) {
    for (const std::string& statement : statements_of(outcome)) {
      Group& group = groups[statement];
      if (!os::is_file(outcome.output)) {
        ++group.gone;
      } else {
        group.names.push_back(
            outcome.output.substr(base::starts_with(outcome.output, here) ? here.size() : 0));
      }
    }
  }
  Strings lines;
  for (auto& [statement, group] : groups) {
    std::sort(group.names.begin(), group.names.end());
    const std::string gone = cat(base::decimal(group.gone), group.gone == 1 ? " file" : " files",
                                 " that the build moved or removed");
    lines.push_back(cat(group.names.empty() ? gone : some_of(group.names), ": ", statement));
  }
  return lines;
}

}  // namespace

Outcome outcome_of(const LinkCommand& command, const std::vector<LinkedLibrary>& libraries,
                   const Rewrite& rewrite) {
  Outcome outcome{os::real_path(command.output), {}, {}};
  binary::Elf output(command.output);
  const Strings notes = output.notes("FDO");
  const bool holds_runtime = base::contains(output.notes("softcu"), "cudart");
  for (const LinkedLibrary& library : libraries) {
    if (!library.is_cudas || base::contains(output.needed(), library.soname)) continue;
    // A link may name the runtime in both forms.
    if (holds_runtime && library.stem() == "cudart") continue;
    const auto mentions_it = [&](const std::string& note) {
      return base::has_text(note, cat("\"", library.soname, "\""));
    };
    const auto kept = rewrite.kept.find(library.soname);
    if (library.is_static_runtime && kept != rewrite.kept.end()) {
      base::add_once(outcome.warnings,
                     cat("holds NVIDIA's static runtime as before: ", kept->second));
    } else if (library.is_static_runtime ? holds_runtime
                                         : std::any_of(notes.begin(), notes.end(), mentions_it)) {
      base::add_once(outcome.switched, library.is_static_runtime
                                           ? "cudart (with the static one as a last resort)"
                                           : std::string(library.stem()));
      if (!base::contains(rewrite.fatal_when_absent, library.soname)) continue;
      base::add_once(outcome.warnings, cat("starts without ", library.soname,
                                           ", but ends with code 127 if it then calls it: ",
                                           "softcu knows no failure status for that library"));
    }
  }
  std::sort(outcome.switched.begin(), outcome.switched.end());
  warn_of_dependencies(output, libraries, rewrite, outcome.warnings);
  return outcome;
}

std::string log_record_of(const Outcome& outcome) {
  return Json::object({{"output", Json::string(outcome.output)},
                       {"switched", Json::strings(outcome.switched)},
                       {"warnings", Json::strings(outcome.warnings)}})
      .text();
}

std::vector<Outcome> outcomes_in(std::string_view log) {
  std::map<std::string, Outcome> latest;
  std::size_t position = 0;
  while (const std::optional<base::JsonValue> record = base::read_json(log, position)) {
    const std::string& output = (*record)["output"].text;
    latest[output] = {output, texts_of((*record)["switched"]), texts_of((*record)["warnings"])};
  }
  std::vector<Outcome> outcomes;
  outcomes.reserve(latest.size());
  for (auto& [output, outcome] : latest) outcomes.push_back(std::move(outcome));
  return outcomes;
}

Strings switched_lines(const std::vector<Outcome>& outcomes) {
  return grouped(outcomes, [](const Outcome& outcome) {
    return outcome.switched.empty() ? Strings() : Strings{base::join(outcome.switched, ", ")};
  });
}

Strings warning_lines(const std::vector<Outcome>& outcomes) {
  return grouped(outcomes, [](const Outcome& outcome) { return outcome.warnings; });
}

}  // namespace softcu::build
