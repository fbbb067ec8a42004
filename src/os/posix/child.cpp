#include "os/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>

#include "os/files.hpp"
#include "os/posix/argv.hpp"

namespace softcu::os {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t most_output = std::size_t{64} << 10U;
constexpr int look_every_milliseconds = 20;

/// Returns 0 or an errno value. The child gets its own process group, so that it can be killed
/// together with its children.
int spawn(const base::Strings& command, int output, pid_t& child) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const std::vector<char*> arguments = pointers_to(command);
  const int error =
      ::posix_spawn(&child, arguments[0], &actions, &attributes, arguments.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  return error;
}

/// Appends any output that arrives within the time, and returns whether there was some.
bool read_some(int pipe, int milliseconds, std::string& output) {
  pollfd waiting = {pipe, POLLIN, 0};
  if (::poll(&waiting, 1, milliseconds) <= 0) return false;
  std::array<char, 4096> block{};
  const ssize_t count = ::read(pipe, block.data(), block.size());
  if (count <= 0) {
    // poll returns at once for a closed pipe, so sleep here to keep the caller from spinning.
    ::poll(nullptr, 0, std::min(milliseconds, 1));
    return false;
  }
  if (output.size() < most_output) output.append(block.data(), static_cast<std::size_t>(count));
  return true;
}

/// Collects the child's output until it ends, and returns false if the deadline comes first. An
/// error from waitpid also counts as the end, since that is what happens if the program ignores
/// SIGCHLD.
bool wait_until(Clock::time_point deadline, pid_t child, int pipe, int& status,
                std::string& output) {
  while (::waitpid(child, &status, WNOHANG) == 0) {
    if (Clock::now() >= deadline) return false;
    read_some(pipe, look_every_milliseconds, output);
  }
  while (output.size() < most_output && read_some(pipe, 0, output)) {
  }
  return true;
}

}  // namespace

ChildResult run_child(const base::Strings& command, int seconds) {
  ChildResult result;
  std::array<int, 2> pipe{};
  if (::pipe2(pipe.data(), O_CLOEXEC) != 0) return {result.end, error_text(errno), ""};
  pid_t child = 0;
  const int error = spawn(command, pipe[1], child);
  ::close(pipe[1]);
  int status = 0;
  if (error != 0) {
    result.detail = error_text(error);
  } else if (!wait_until(Clock::now() + std::chrono::seconds(seconds), child, pipe[0], status,
                         result.output)) {
    result.end = ChildResult::End::timed_out;
    ::kill(-child, SIGKILL);
    // Wait only briefly: a process that is stuck in the kernel's GPU driver may never die.
    wait_until(Clock::now() + std::chrono::seconds(2), child, pipe[0], status, result.output);
  } else {
    result.end = WIFSIGNALED(status) ? ChildResult::End::crashed : ChildResult::End::exited;
    if (WIFSIGNALED(status)) result.detail = ::strsignal(WTERMSIG(status));
  }
  ::close(pipe[0]);
  return result;
}

std::string host_name() {
  std::array<char, 256> name{};
  return ::gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "";
}

}  // namespace softcu::os
