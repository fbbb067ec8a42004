#include "os/command.hpp"

#include <random>

#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/windows/win32.hpp"

namespace softcu::os {
namespace {

std::string write_in_place(const std::wstring& native, DWORD creation, std::string_view bytes) {
  const Handle file(
      ::CreateFileW(native.c_str(), GENERIC_WRITE, FILE_SHARE_READ, nullptr, creation, 0, nullptr));
  return file && write_all(file.get(), bytes) ? "" : windows_error_text();
}

/// The program that softcu started gets Ctrl-C too, and decides whether to end. softcu goes on
/// waiting for it.
BOOL WINAPI ignore_interruption(DWORD event) {
  return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT ? TRUE : FALSE;
}

}  // namespace

std::string read_whole(const std::string& path, std::size_t limit, std::string& bytes) {
  if (is_folder(path)) return "it is a folder";
  const std::wstring native = native_path(path);
  const Handle file(path == "-" ? nullptr : open_existing(native, GENERIC_READ));
  if (path != "-" && !file) return windows_error_text();
  if (file && status(path).size > limit) return larger_than(limit);
  HANDLE input = file ? file.get() : ::GetStdHandle(STD_INPUT_HANDLE);
  std::string block(65536, '\0');
  DWORD count = 0;
  while (::ReadFile(input, block.data(), static_cast<DWORD>(block.size()), &count, nullptr) != 0) {
    if (count == 0) return "";
    bytes.append(block, 0, count);
    if (bytes.size() > limit) return larger_than(limit);
  }
  return ::GetLastError() == ERROR_BROKEN_PIPE ? "" : windows_error_text();
}

std::string write_whole(const std::string& path, std::string_view bytes) {
  const FileStatus::Kind kind = status(path).kind;
  if (kind == FileStatus::Kind::folder) return "it is a folder";
  if (kind == FileStatus::Kind::special) {
    return write_in_place(native_path(path), OPEN_EXISTING, bytes);
  }
  const std::string target = kind == FileStatus::Kind::file ? real_path(path) : path;
  const std::wstring staged =
      native_path(child(parent(target), ".softcu-" + base::decimal(std::random_device()())));
  const std::wstring native = native_path(target);
  std::string problem = write_in_place(staged, CREATE_NEW, bytes);
  if (problem.empty() &&
      ::MoveFileExW(staged.c_str(), native.c_str(), MOVEFILE_REPLACE_EXISTING) == 0) {
    problem = windows_error_text();
  }
  if (!problem.empty()) ::DeleteFileW(staged.c_str());
  return problem;
}

std::string write_to_stdout(std::string_view bytes) {
  return write_all(::GetStdHandle(STD_OUTPUT_HANDLE), bytes) ? "" : windows_error_text();
}

bool stdout_is_terminal() {
  DWORD mode = 0;
  return ::GetConsoleMode(::GetStdHandle(STD_OUTPUT_HANDLE), &mode) != 0;
}

std::size_t stderr_columns() {
  CONSOLE_SCREEN_BUFFER_INFO console{};
  const bool is_console =
      ::GetConsoleScreenBufferInfo(::GetStdHandle(STD_ERROR_HANDLE), &console) != 0;
  return is_console ? static_cast<std::size_t>(console.dwSize.X) : 0;
}

// softcu makes no folders of links on Windows, so these four only refuse.
std::string make_folder(const std::string& /*path*/) { return "this works only on Linux"; }
bool is_private_folder(const std::string& /*path*/, bool /*may_be_shared*/) { return false; }
std::string private_temporary_folder() { return ""; }
std::string place_link(const std::string& /*target*/, const std::string& link) {
  return make_folder(link);
}

std::string find_program(const std::string& name) {
  // Only .exe files: Windows hands a batch file's arguments to cmd, which would run parts of them.
  const bool has_suffix = base::ends_with(base::lower(name), program_suffix);
  std::string file = base::cat(name, has_suffix ? "" : program_suffix);
  if (has_folder(name)) return is_file(file) ? file : "";
  for (const std::string_view folder : path_list(variable("PATH"))) {
    std::string path = child(tidy(folder), file);
    if (is_absolute(folder) && is_file(path)) return path;
  }
  return "";
}

std::string execute(const base::Strings& command, const Environment::Variables& variables) {
  const std::wstring program = native_path(find_program(command[0]));
  if (program.empty()) {
    return has_folder(command[0]) ? "there is no such .exe file; start a script with cmd /c"
                                  : "there is no such .exe file on PATH";
  }
  for (const auto& [name, value] : variables) {
    if (::SetEnvironmentVariableW(widen(name).c_str(), widen(value).c_str()) == 0)
      return windows_error_text();
  }
  std::wstring line = command_line(command);
  STARTUPINFOW start{};
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdInput = ::GetStdHandle(STD_INPUT_HANDLE);
  start.hStdOutput = ::GetStdHandle(STD_OUTPUT_HANDLE);
  start.hStdError = ::GetStdHandle(STD_ERROR_HANDLE);
  PROCESS_INFORMATION child{};
  ::SetConsoleCtrlHandler(ignore_interruption, TRUE);
  if (::CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr,
                       &start, &child) == 0) {
    return windows_error_text();
  }
  DWORD code = 1;
  ::WaitForSingleObject(child.hProcess, INFINITE);
  ::GetExitCodeProcess(child.hProcess, &code);
  ::ExitProcess(code);
}

}  // namespace softcu::os
