#include "os/command.hpp"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>

#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/platform.hpp"
#include "os/posix/argv.hpp"

namespace softcu::os {
namespace {

using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::string last_problem() { return error_text(errno); }

std::string write_to(std::FILE* stream, std::string_view bytes) {
  const bool is_written = stream != nullptr &&
                          std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() &&
                          std::fflush(stream) == 0;
  return is_written ? "" : last_problem();
}

/// A name beside `path` under which to prepare its replacement. It is random, because a process id
/// is not unique among containers or machines that share the folder.
std::string staging_name(const std::string& path) {
  std::random_device random;
  return child(parent(path),
               base::cat(".softcu-", base::decimal(random()), base::decimal(random())));
}

std::string move_into_place(const std::string& staged, const std::string& path,
                            std::string problem) {
  if (problem.empty() && std::rename(staged.c_str(), path.c_str()) != 0) problem = last_problem();
  if (!problem.empty()) ::unlink(staged.c_str());
  return problem;
}

}  // namespace

std::string read_whole(const std::string& path, std::size_t limit, std::string& bytes) {
  const Stream file(path == "-" ? nullptr : std::fopen(path.c_str(), "rbe"), std::fclose);
  std::FILE* stream = path == "-" ? stdin : file.get();
  if (stream == nullptr) return last_problem();
  if (file && status(path).size > limit) return larger_than(limit);
  std::array<char, 65536> block{};
  while (std::feof(stream) == 0 && std::ferror(stream) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), stream));
    if (bytes.size() > limit) return larger_than(limit);
  }
  return std::ferror(stream) != 0 ? last_problem() : "";
}

std::string write_whole(const std::string& path, std::string_view bytes) {
  struct stat old {};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  // Names such as /dev/stdout stand for a file that somebody has open, and may be appending to.
  const bool is_stream =
      base::starts_with(path, "/dev/std") || base::ends_with(parent(path), "/fd");
  if (exists && (is_stream || !S_ISREG(old.st_mode)))
    return write_to(Stream(std::fopen(path.c_str(), "abe"), std::fclose).get(), bytes);
  const std::string target = exists ? real_path(path) : path;
  const std::string staged = staging_name(target);
  const Stream file(std::fopen(staged.c_str(), "wbxe"), std::fclose);
  if (!file) return last_problem();
  if (exists) ::fchmod(::fileno(file.get()), old.st_mode & ACCESSPERMS);
  return move_into_place(staged, target, write_to(file.get(), bytes));
}

std::string write_to_stdout(std::string_view bytes) { return write_to(stdout, bytes); }

bool stdout_is_terminal() { return ::isatty(STDOUT_FILENO) != 0; }

std::size_t stderr_columns() {
  winsize size{};
  if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  const pid_t foreground = ::tcgetpgrp(STDERR_FILENO);
  if (foreground > 0 && foreground != ::getpgrp()) return 0;
  return size.ws_col != 0 ? size.ws_col : 80U;  // A serial line does not know its width.
}

std::string make_folder(const std::string& path) {
  if (is_folder(path)) return "";
  std::string problem = make_folder(parent(path));
  if (problem.empty() && ::mkdir(path.c_str(), S_IRWXU) != 0) problem = last_problem();
  return is_folder(path) ? "" : problem;  // Another process may have made it meanwhile.
}

bool is_private_folder(const std::string& path, bool may_be_shared) {
  struct stat name {};
  struct stat folder {};
  if (::lstat(path.c_str(), &name) != 0 || ::stat(path.c_str(), &folder) != 0) return false;
  const auto is_trusted = [](uid_t owner) { return owner == ::geteuid() || owner == 0; };
  const bool is_open =
      (folder.st_mode & S_IWOTH) != 0 && !(may_be_shared && (folder.st_mode & S_ISVTX) != 0);
  return S_ISDIR(folder.st_mode) && is_trusted(name.st_uid) && is_trusted(folder.st_uid) &&
         !is_open;
}

std::string private_temporary_folder() {
  for (const std::string& top : {tidy(variable("TMPDIR")), std::string("/tmp")}) {
    if (!is_absolute(top) || !is_private_folder(top, true)) continue;
    std::string folder = child(top, base::cat("softcu-", base::decimal(::geteuid())));
    ::mkdir(folder.c_str(), S_IRWXU);
    struct stat facts {};
    if (::lstat(folder.c_str(), &facts) == 0 && facts.st_uid == ::geteuid() &&
        (facts.st_mode & (S_IFMT | S_IRWXG | S_IRWXO)) == S_IFDIR) {
      return folder;
    }
    // Another user has taken the name.
    folder += "-XXXXXX";
    if (::mkdtemp(folder.data()) != nullptr) return folder;
  }
  return "";
}

std::string place_link(const std::string& target, const std::string& link) {
  std::string current(target.size() + 1, '\0');
  const ssize_t size = ::readlink(link.c_str(), current.data(), current.size());
  if (size >= 0 && current.substr(0, static_cast<std::size_t>(size)) == target) return "";
  if (size < 0 &&
      (::symlink(target.c_str(), link.c_str()) == 0 || real_path(link) == real_path(target)))
    return "";
  const std::string staged = staging_name(link);
  return move_into_place(staged, link,
                         ::symlink(target.c_str(), staged.c_str()) == 0 ? "" : last_problem());
}

std::string find_program(const std::string& name) {
  return find_program_on(variable("PATH"), name);
}

std::string find_program_on(std::string_view folders, const std::string& name) {
  if (base::has_text(name, "/")) return name;
  for (const std::string_view folder : base::split(folders, path_list_separator)) {
    std::string path = child(folder, name);
    if (is_file(path) && status(path).executable) return path;
  }
  return "";
}

std::string execute(const base::Strings& command, const Environment::Variables& variables) {
  for (const auto& [name, value] : variables) ::setenv(name.c_str(), value.c_str(), 1);
  const std::vector<char*> arguments = pointers_to(command);
  ::execvp(arguments[0], arguments.data());
  return last_problem();
}

}  // namespace softcu::os
