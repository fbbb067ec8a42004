#include "os/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "os/command.hpp"
#include "os/files.hpp"
#include "os/posix/argv.hpp"

namespace softcu::os {
namespace {

using base::cat;

std::atomic<pid_t> awaited;

void pass_on(int signal) { ::kill(awaited, signal); }

/// If the child gets a new PATH, finds the program on that. posix_spawnp would search this
/// process's PATH instead.
std::string program_for(const std::string& name, const Environment::Variables& variables) {
  for (const auto& [variable, value] : variables) {
    if (std::string path = variable == "PATH" ? find_program_on(value, name) : ""; !path.empty())
      return path;
  }
  return name;
}

base::Strings environment_with(const Environment::Variables& variables) {
  base::Strings all;
  for (const auto& [name, value] : variables) all.push_back(cat(name, "=", value));
  for (char** each = environ; each != nullptr && *each != nullptr; ++each) {
    const auto replaces_it = [&](const auto& variable) {
      return base::starts_with(*each, cat(variable.first, "="));
    };
    if (std::none_of(variables.begin(), variables.end(), replaces_it)) all.emplace_back(*each);
  }
  return all;
}

/// Returns 0 or an errno value.
int start(pid_t& child, const base::Strings& command, const Environment::Variables& variables,
          const Redirections& redirections) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (const auto& [stream, file] :
       {std::pair{STDOUT_FILENO, &redirections.output}, {STDERR_FILENO, &redirections.errors}}) {
    if (!file->empty())
      ::posix_spawn_file_actions_addopen(&actions, stream, file->c_str(), O_WRONLY | O_TRUNC, 0);
  }
  if (redirections.output_to_stderr)
    ::posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  const base::Strings environment = environment_with(variables);
  const int error =
      ::posix_spawnp(&child, program_for(command[0], variables).c_str(), &actions, nullptr,
                     pointers_to(command).data(), pointers_to(environment).data());
  ::posix_spawn_file_actions_destroy(&actions);
  return error;
}

int wait_for(pid_t child) {
  awaited = child;
  // A terminal sends SIGINT and SIGQUIT to the child as well, so those need not be passed on.
  std::pair<int, void (*)(int)> handlers[] = {
      {SIGINT, SIG_IGN}, {SIGQUIT, SIG_IGN}, {SIGTERM, pass_on}, {SIGHUP, pass_on}};
  for (auto& [signal, handler] : handlers) handler = std::signal(signal, handler);
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  for (const auto& [signal, handler] : handlers) std::signal(signal, handler);
  return status;
}

}  // namespace

TemporaryFile::TemporaryFile() {
  const std::string folder = private_temporary_folder();
  std::string path = folder + "/XXXXXX";
  const int file = folder.empty() ? -1 : ::mkstemp(path.data());
  if (file < 0) return;
  ::close(file);
  path_ = path;
}

TemporaryFile::~TemporaryFile() { ::unlink(path_.c_str()); }

void append_to_file(const std::string& path, std::string_view bytes) {
  const int file = ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0) return;
  [[maybe_unused]] const ssize_t written = ::write(file, bytes.data(), bytes.size());
  ::close(file);
}

Ending run_and_wait(const base::Strings& command, const Environment::Variables& variables,
                    const Redirections& redirections) {
  constexpr int signal_base = 128;
  // If SIGCHLD were ignored, as a parent may have left it, the child's exit code would be lost.
  const auto on_child = std::signal(SIGCHLD, SIG_DFL);
  pid_t child = 0;
  const int error = start(child, command, variables, redirections);
  const int status = error == 0 ? wait_for(child) : 0;
  std::signal(SIGCHLD, on_child);
  if (error != 0) return {error_text(error), 0, false};
  if (!WIFSIGNALED(status)) return {"", WEXITSTATUS(status), false};
  const int signal = WTERMSIG(status);
  return {"", signal_base + signal,
          base::contains(std::array{SIGINT, SIGQUIT, SIGTERM, SIGHUP}, signal)};
}

ParentProcess parent_process() {
  constexpr std::size_t longest = std::size_t{64} << 10U;
  const std::string folder = cat("/proc/", base::decimal(::getppid()));
  const std::string line = read_start(folder + "/cmdline", longest);
  const std::vector<std::string_view> words = base::split(line, '\0');
  return {real_path(folder + "/exe"), {words.begin(), words.end()}};
}

}  // namespace softcu::os
