#include "os/child.hpp"

#include <array>
#include <vector>

#include "os/windows/win32.hpp"

namespace softcu::os {
namespace {

constexpr std::size_t most_output = std::size_t{64} << 10U;
constexpr DWORD look_every_milliseconds = 20;

/// Starts the child suspended. It inherits only `input` and `output`, and no other handle.
DWORD spawn(const base::Strings& command, HANDLE input, HANDLE output, PROCESS_INFORMATION& child) {
  SIZE_T size = 0;
  ::InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> storage(size);
  const std::wstring program = native_path(command[0]);
  std::wstring line = command_line(command);
  STARTUPINFOEXW start{};
  start.StartupInfo.cb = sizeof start;
  start.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  start.StartupInfo.hStdInput = input;
  start.StartupInfo.hStdOutput = start.StartupInfo.hStdError = output;
  start.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage.data());
  if (::InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size) == 0) {
    return ::GetLastError();
  }
  std::array<HANDLE, 2> inherited = {input, output};
  for (HANDLE handle : inherited) {
    ::SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  }
  const NoDialogs no_dialogs;
  const bool is_started =
      ::UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  inherited.data(), sizeof inherited, nullptr, nullptr) != 0 &&
      ::CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE,
                       CREATE_SUSPENDED | DETACHED_PROCESS | EXTENDED_STARTUPINFO_PRESENT, nullptr,
                       nullptr, &start.StartupInfo, &child) != 0;
  const DWORD error = is_started ? ERROR_SUCCESS : ::GetLastError();
  ::DeleteProcThreadAttributeList(start.lpAttributeList);
  return error;
}

/// Puts the child into a job, so that it and its children end when the job is closed, and a crash
/// shows no dialog.
void confine(HANDLE job, HANDLE child) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  ::SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  ::AssignProcessToJobObject(job, child);
}

/// Appends any output that is ready, without waiting, and returns whether there was some.
bool read_some(HANDLE pipe, std::string& output) {
  std::array<char, 4096> block{};
  DWORD count = 0;
  if (::PeekNamedPipe(pipe, nullptr, 0, nullptr, &count, nullptr) == 0 || count == 0) return false;
  count = std::min(count, static_cast<DWORD>(block.size()));
  if (::ReadFile(pipe, block.data(), count, &count, nullptr) == 0) return false;
  if (output.size() < most_output) output.append(block.data(), count);
  return true;
}

bool wait_for(HANDLE child, int seconds, HANDLE pipe, std::string& output) {
  const ULONGLONG deadline = ::GetTickCount64() + 1000ULL * static_cast<unsigned>(seconds);
  while (::WaitForSingleObject(child, read_some(pipe, output) ? 0 : look_every_milliseconds) ==
         WAIT_TIMEOUT) {
    if (::GetTickCount64() >= deadline) return false;
  }
  while (output.size() < most_output && read_some(pipe, output)) {
  }
  return true;
}

/// Names the exception that ended a process, which Windows gives as the exit code. Returns "" for
/// an ordinary exit code.
std::string exception_name(DWORD code) {
  if (code == STATUS_ACCESS_VIOLATION) return "Access violation";
  if (code == STATUS_STACK_OVERFLOW) return "Stack overflow";
  if (code == STATUS_ILLEGAL_INSTRUCTION) return "Illegal instruction";
  if (code < 0x80000000U || code >= 0xf0000000U) return "";
  std::string name = "Exception 0x";
  for (int shift = 28; shift >= 0; shift -= 4) name += "0123456789ABCDEF"[(code >> shift) & 0xfU];
  return name;
}

}  // namespace

ChildResult run_child(const base::Strings& command, int seconds) {
  ChildResult result;
  std::array<HANDLE, 2> pipe{};
  if (::CreatePipe(&pipe[0], &pipe[1], nullptr, most_output) == 0) {
    return {result.end, windows_error_text(), ""};
  }
  const Handle reading(pipe[0]);
  const Handle writing(pipe[1]);
  const Handle nothing(open_existing(L"NUL", GENERIC_READ));
  PROCESS_INFORMATION started{};
  if (const DWORD error = spawn(command, nothing.get(), writing.get(), started)) {
    return {result.end, windows_error_text(error), ""};
  }
  const Handle child(started.hProcess);
  const Handle thread(started.hThread);
  const Handle job(::CreateJobObjectW(nullptr, nullptr));
  confine(job.get(), child.get());
  ::ResumeThread(thread.get());
  if (!wait_for(child.get(), seconds, reading.get(), result.output)) {
    result.end = ChildResult::End::timed_out;
    ::TerminateProcess(child.get(), 1);
    // Wait only briefly: a process that is stuck in the kernel's GPU driver may never die.
    wait_for(child.get(), 2, reading.get(), result.output);
    return result;
  }
  DWORD code = 0;
  ::GetExitCodeProcess(child.get(), &code);
  result.detail = exception_name(code);
  result.end = result.detail.empty() ? ChildResult::End::exited : ChildResult::End::crashed;
  return result;
}

std::string host_name() {
  std::array<wchar_t, 256> name{};
  auto size = static_cast<DWORD>(name.size());
  const bool is_known = ::GetComputerNameExW(ComputerNameDnsHostname, name.data(), &size) != 0;
  return is_known ? narrow({name.data(), size}) : "";
}

}  // namespace softcu::os
