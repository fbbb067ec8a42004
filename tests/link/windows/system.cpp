#include "link/system.hpp"

#include <gtest/gtest.h>

#include "os/windows/win32.hpp"

using softcu::os::widen;

namespace {

/// GoogleTest shows nothing of such a process but its stderr.
[[noreturn]] void run_and_exit(const std::function<void()>& test) {
  set_variable("SOFTCU_DISABLE", nullptr);
  test();
  const testing::TestResult& result =
      *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int index = 0; index < result.total_part_count(); ++index) {
    std::cerr << result.GetTestPartResult(index);
  }
  std::exit(result.Failed() ? 1 : 0);
}

}  // namespace

void isolated(const std::function<void()>& test) {
  EXPECT_EXIT(run_and_exit(test), testing::ExitedWithCode(0), "");
}

void set_variable(const char* name, const char* value) {
  ::_wputenv_s(widen(name).c_str(), widen(value != nullptr ? value : "").c_str());
}

std::string runtime_file(int major) {
  return "cudart64_" + std::to_string(major == 11 ? 110 : major) + ".dll";
}

void* open_module(const std::string& path_without_suffix) {
  return ::LoadLibraryW(softcu::os::native_path(path_without_suffix + ".dll").c_str());
}

void close_module(void* module) { ::FreeLibrary(static_cast<HMODULE>(module)); }

void* loaded_library(const std::string& file_name) {
  return ::GetModuleHandleW(widen(file_name).c_str());
}

void* symbol_in(void* library, const char* name) {
  return reinterpret_cast<void*>(::GetProcAddress(static_cast<HMODULE>(library), name));
}

bool take_linker_error() {
  const DWORD error = ::GetLastError();
  ::SetLastError(ERROR_SUCCESS);
  return error != ERROR_SUCCESS;
}

char* end_of_guarded_page() {
  constexpr std::size_t page = 4096;
  auto* pages = static_cast<char*>(::VirtualAlloc(nullptr, 2 * page, MEM_RESERVE, PAGE_NOACCESS));
  ::VirtualAlloc(pages, page, MEM_COMMIT, PAGE_READWRITE);
  return pages + page;
}
