#include "link/system.hpp"

#include <dlfcn.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void isolated(const std::function<void()>& test) {
  std::fflush(nullptr);
  const pid_t child = ::fork();
  if (child == 0) {
    ::alarm(60);
    set_variable("SOFTCU_DISABLE", nullptr);
    test();
    std::exit(testing::Test::HasFailure() ? 1 : 0);
  }
  int status = -1;
  ::waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

void set_variable(const char* name, const char* value) {
  value != nullptr ? ::setenv(name, value, 1) : ::unsetenv(name);
}

std::string runtime_file(int major) {
  return "libcudart.so." + std::to_string(major) + (major == 11 ? ".0" : "");
}

void* open_module(const std::string& path_without_suffix) {
  return ::dlopen((path_without_suffix + ".so").c_str(), RTLD_NOW);
}

void close_module(void* module) { ::dlclose(module); }

void* loaded_library(const std::string& file_name) {
  return ::dlopen(file_name.c_str(), RTLD_NOW | RTLD_NOLOAD);
}

void* symbol_in(void* library, const char* name) { return ::dlsym(library, name); }

bool take_linker_error() { return ::dlerror() != nullptr; }

char* end_of_guarded_page() {
  const auto page = static_cast<std::size_t>(::getpagesize());
  auto* pages = static_cast<char*>(
      ::mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ::mprotect(pages + page, page, PROT_NONE);
  return pages + page;
}
