#include "build/build.hpp"

#include "build/linker.hpp"
#include "build/outcome.hpp"
#include "build/real_linker.hpp"
#include "launch/cache.hpp"
#include "load/search.hpp"
#include "os/path.hpp"
#include "os/process.hpp"

namespace softcu::build {
namespace {

using base::cat;

constexpr std::size_t largest_log = std::size_t{256} << 20U;

/// The folder is in the cache and outlives the build, because libtool and others record the
/// linker's path.
Result<std::string> linker_folder() {
  const std::string archives = archive_folder_of(loading::this_machine().binary);
  const std::string program = os::parent(archives) + "/bin/softcu";
  if (archives.empty() || !os::is_file(program))
    return Error{"this softcu lacks bin/softcu or lib/libsoftcu.a", "install softcu again"};
  launch::Links links;
  for (const std::string_view name : linker_names) links.emplace(name, program);
  return launch::cached_links("/softcu/linkers/", links);
}

}  // namespace

Result<Summary> run_build(const base::Strings& command, const base::Strings& libraries,
                          os::Environment::Variables variables) {
  if (os::is_windows)
    return Error{"softcu build works only on Linux", "use softcu_relink in CMake"};
  const Result<std::string> folder = linker_folder();
  if (!folder) return folder.error();
  const os::TemporaryFile log;
  if (log.path().empty()) return Error{"there is no temporary folder to write to", "set TMPDIR"};

  const std::string_view others = os::variable("COMPILER_PATH");
  variables.insert(variables.end(),
                   {{"COMPILER_PATH", cat(*folder, others.empty() ? "" : ":", others)},
                    {log_variable, log.path()},
                    {libraries_variable, base::join(libraries, "/")}});
  const os::Ending ending = os::run_and_wait(command, variables);
  if (!ending.problem.empty())
    return Error{cat("cannot run ", command[0], ": ", ending.problem), ""};

  const std::vector<Outcome> outcomes = outcomes_in(os::read_start(log.path(), largest_log));
  Summary summary{ending.exit_code, switched_lines(outcomes), warning_lines(outcomes)};
  if (ending.exit_code != 0 || !summary.switched.empty() || !summary.warnings.empty())
    return summary;
  summary.warnings.emplace_back(
      !outcomes.empty()
          ? "nothing was switched: no link of this build used a CUDA library"
          : "nothing was switched: softcu saw no link\nfix: if the build was up to date, remove "
            "its "
            "programs and run it again. A linker that is named by its path passes softcu by");
  return summary;
}

}  // namespace softcu::build
