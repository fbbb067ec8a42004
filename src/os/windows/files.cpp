#include "os/files.hpp"

#include <functional>
#include <memory>

#include "os/path.hpp"
#include "os/windows/win32.hpp"

namespace softcu::os {
namespace {

using Kind = FileStatus::Kind;

std::uint64_t joined(DWORD high, DWORD low) { return std::uint64_t{high} << 32U | low; }

HANDLE handle_of(std::intptr_t descriptor) {
  return reinterpret_cast<HANDLE>(descriptor);  // NOLINT(performance-no-int-to-ptr)
}

/// The file's path with links resolved. Some virtual drives cannot report that, and then `native`
/// is used as it is.
std::string final_path(HANDLE file, const std::wstring& native) {
  const std::wstring path = filled([&](wchar_t* buffer, DWORD size) {
    return ::GetFinalPathNameByHandleW(file, buffer, size, FILE_NAME_NORMALIZED);
  });
  return tidy(narrow(path.empty() ? native : path));
}

/// Guesses from its name whether a folder is one where Windows by default lets every user write.
bool is_public_folder(const std::string& path) {
  const std::string name = base::lower(file_name(path));
  return is_root(path) || name == "temp" || name == "programdata" || name == "public";
}

/// Converts a text to the ANSI code page; "" if the code page lacks one of its letters.
std::string exactly_in_code_page(const std::wstring& text) {
  std::string bytes(4 * text.size(), '\0');
  BOOL lacks_one = FALSE;
  const int size = ::WideCharToMultiByte(CP_ACP, WC_NO_BEST_FIT_CHARS, text.data(),
                                         static_cast<int>(text.size()), bytes.data(),
                                         static_cast<int>(bytes.size()), nullptr, &lacks_one);
  bytes.resize(lacks_one != FALSE ? 0 : static_cast<std::size_t>(size));
  return bytes;
}

}  // namespace

FileStatus status(const std::string& path) {
  const std::wstring native = native_path(path);
  if (is_device(native)) return {Kind::special, {}};
  const Handle file(open_existing(native, 0));
  if (!file) return {};
  BY_HANDLE_FILE_INFORMATION facts{};
  if (::GetFileType(file.get()) != FILE_TYPE_DISK ||
      ::GetFileInformationByHandle(file.get(), &facts) == 0) {
    return {Kind::special, {}};
  }
  FileId id{facts.dwVolumeSerialNumber, joined(facts.nFileIndexHigh, facts.nFileIndexLow)};
  // Some network shares give every file the same index, so identify the file by its path there.
  if (id.inode == 0 || id.inode == ~std::uint64_t{0}) {
    id.inode = std::hash<std::string>()(base::lower(final_path(file.get(), native)));
  }
  const bool is_folder = (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  return {is_folder ? Kind::folder : Kind::file,
          id,
          joined(facts.nFileSizeHigh, facts.nFileSizeLow),
          base::ends_with(base::lower(path), program_suffix),
          is_folder && is_public_folder(tidy(narrow(native))),
          joined(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime) / 10};
}

std::string real_path(const std::string& path) {
  const std::wstring native = native_path(path);
  const Handle file(is_device(native) ? nullptr : open_existing(native, 0));
  return file ? final_path(file.get(), native) : "";
}

std::string in_code_page(const std::string& path) {
  if (::GetACP() == CP_UTF8) return path;
  std::string spelled = exactly_in_code_page(widen(path));
  if (!spelled.empty()) return spelled;
  const std::wstring native = native_path(path);
  spelled = exactly_in_code_page(filled([&](wchar_t* buffer, DWORD size) {
    return ::GetShortPathNameW(native.c_str(), buffer, size);
  }));
  return spelled.empty() ? path : spelled;
}

base::Strings list_folder(const std::string& folder) {
  base::Strings names;
  if (folder.empty()) return names;
  const NoDialogs no_dialogs;
  WIN32_FIND_DATAW entry{};
  HANDLE search = ::FindFirstFileExW(native_path(child(folder, "*")).c_str(), FindExInfoBasic,
                                     &entry, FindExSearchNameMatch, nullptr, 0);
  if (search == INVALID_HANDLE_VALUE) return names;
  const std::unique_ptr<void, decltype(&::FindClose)> closer(search, ::FindClose);
  do {
    std::string name = narrow(entry.cFileName);
    if (name != "." && name != "..") names.push_back(std::move(name));
  } while (names.size() < most_folder_entries && ::FindNextFileW(search, &entry) != 0);
  return names;
}

File::File(const std::string& path) {
  const FileStatus facts = status(path);
  if (facts.kind == Kind::folder || facts.kind == Kind::special) {
    problem_ = facts.kind == Kind::folder ? "it is a folder" : "it is not a regular file";
    return;
  }
  const std::wstring native = native_path(path);
  descriptor_ = reinterpret_cast<std::intptr_t>(open_existing(native, GENERIC_READ));
  if (descriptor_ == -1) problem_ = windows_error_text();
  size_ = facts.size;
}

File::~File() {
  if (descriptor_ != -1) ::CloseHandle(handle_of(descriptor_));
}

std::string File::read(std::uint64_t offset, std::size_t count) const {
  constexpr std::size_t most_at_once = std::size_t{1} << 24U;
  std::string bytes(descriptor_ != -1 && offset < size_ ? count : 0, '\0');
  std::size_t done = 0;
  for (DWORD got = 0; done < bytes.size(); done += got) {
    OVERLAPPED position{};
    position.Offset = static_cast<DWORD>(offset + done);
    position.OffsetHigh = static_cast<DWORD>((offset + done) >> 32U);
    const auto size = static_cast<DWORD>(std::min(bytes.size() - done, most_at_once));
    if (::ReadFile(handle_of(descriptor_), &bytes[done], size, &got, &position) == 0 || got == 0) {
      break;
    }
  }
  bytes.resize(done);
  return bytes;
}

}  // namespace softcu::os
