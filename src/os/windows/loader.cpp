#include "os/loader.hpp"

#include "os/path.hpp"
#include "os/windows/modules.hpp"

namespace softcu::os {
namespace {

std::string path_of(HMODULE module) {
  return tidy(narrow(filled(
      [&](wchar_t* buffer, DWORD size) { return ::GetModuleFileNameW(module, buffer, size); })));
}

HMODULE module_at(const void* address, DWORD flags) {
  HMODULE module = nullptr;
  ::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags,
                       static_cast<const wchar_t*>(address), &module);
  return module;
}

}  // namespace

OpenedLibrary open_library(const std::string& path) {
  if (!is_absolute(path)) return {nullptr, base::cat(path, " is not an absolute path")};
  // Neither set of flags searches the working directory or PATH.
  const DWORD search = same_name(parent(tidy(path)), system_folder())
                           ? LOAD_LIBRARY_SEARCH_SYSTEM32
                           : LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
  const std::wstring native = native_path(path);
  const NoDialogs no_dialogs;
  HMODULE module = ::LoadLibraryExW(native.c_str(), nullptr, search);
  if (module == nullptr) return {nullptr, windows_error_text()};
  module_at(module, GET_MODULE_HANDLE_EX_FLAG_PIN);
  return {module, ""};
}

void* find_symbol(void* handle, const char* name) {
  const NoDialogs no_dialogs;  // An export may be forwarded to another DLL.
  return reinterpret_cast<void*>(::GetProcAddress(static_cast<HMODULE>(handle), name));
}

base::Strings loaded_objects() {
  base::Strings paths;
  for (HMODULE module : loaded_modules()) {
    std::string path = module != ::GetModuleHandleW(nullptr) ? path_of(module) : "";
    if (!path.empty()) paths.push_back(std::move(path));
  }
  return paths;
}

void open_for_all(const char* /*soname*/) {}

base::Strings own_search_path() { return {}; }

std::string executable_path() { return path_of(nullptr); }

std::string system_folder() { return tidy(narrow(filled(::GetSystemDirectoryW))); }

std::string own_library_path() {
  static const char marker = 0;
  HMODULE module = module_at(&marker, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
  return module == nullptr || module == ::GetModuleHandleW(nullptr) ? "" : path_of(module);
}

}  // namespace softcu::os
