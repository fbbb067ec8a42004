#include "os/audit.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "os/command.hpp"
#include "os/files.hpp"
#include "os/posix/argv.hpp"

namespace softcu::os {
namespace {

using base::cat;

constexpr int signal_base = 128;

base::Strings variables_with(const std::string& module, const std::string& log) {
  const std::string_view others = variable("LD_AUDIT");
  base::Strings all = {cat("LD_AUDIT=", module, others.empty() ? "" : ":", others),
                       cat(audit_log_variable, "=", log)};
  for (char** each = environ; each != nullptr && *each != nullptr; ++each) {
    if (!base::starts_with(*each, "LD_AUDIT=") &&
        !base::starts_with(*each, cat(audit_log_variable, "=")))
      all.emplace_back(*each);
  }
  return all;
}

/// Gives an errno value.
int run(const base::Strings& command, const base::Strings& variables, bool output_to_stderr,
        int& status) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  if (output_to_stderr) ::posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  // With SIGCHLD ignored, as a parent may have left it, the exit code would be lost.
  const auto on_child = std::signal(SIGCHLD, SIG_DFL);
  pid_t child = 0;
  const int error = ::posix_spawnp(&child, command[0].c_str(), &actions, nullptr,
                                   pointers_to(command).data(), pointers_to(variables).data());
  ::posix_spawn_file_actions_destroy(&actions);
  const auto on_interrupt = std::signal(SIGINT, SIG_IGN);
  while (error == 0 && ::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGCHLD, on_child);
  return error;
}

}  // namespace

AuditedRun run_audited(const base::Strings& command, const std::string& module,
                       bool output_to_stderr) {
  if (base::has_text(module, ":"))
    return {cat("the loader cannot take ", module, ", which has a colon in its path"), 0, ""};
  const std::string folder = private_temporary_folder();
  std::string log = folder + "/watch-XXXXXX";
  const int file = folder.empty() ? -1 : ::mkstemp(log.data());
  if (file < 0) return {"there is no temporary folder to write to", 0, ""};
  ::close(file);
  int status = 0;
  const int error = run(command, variables_with(module, log), output_to_stderr, status);
  AuditedRun result{error != 0 ? error_text(error) : "",
                    WIFSIGNALED(status) ? signal_base + WTERMSIG(status) : WEXITSTATUS(status),
                    read_start(log, largest_audit_log)};
  ::unlink(log.c_str());
  return result;
}

}  // namespace softcu::os
