// Reading files and folders. Nothing here blocks on a pipe or opens a device.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace softcu::os {

/// Identifies a file. It is equal for all names and links that lead to that file.
struct FileId {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;

  bool operator==(const FileId& other) const {
    return device == other.device && inode == other.inode;
  }
};

struct FileStatus {
  enum class Kind { missing, file, folder, special };

  Kind kind = Kind::missing;
  FileId id;
  std::uint64_t size = 0;
  bool executable = false;
  bool is_public = false;      ///< A folder like /tmp, where any user may have put things
  std::uint64_t modified = 0;  ///< In microseconds since an epoch that depends on the system
};

/// Follows links.
FileStatus status(const std::string& path);

inline bool is_file(const std::string& path) { return status(path).kind == FileStatus::Kind::file; }

inline bool is_folder(const std::string& path) {
  return status(path).kind == FileStatus::Kind::folder;
}

/// The path with every link resolved; "" if the file does not exist.
std::string real_path(const std::string& path);

/// Converts a path for a library that expects Windows' ANSI code page, as NVRTC does. If the code
/// page cannot spell the path, this tries the short 8.3 names. On other systems it changes nothing.
std::string in_code_page(const std::string& path);

constexpr std::size_t most_folder_entries = 1'000'000;

/// The names in a folder, in no particular order; empty if the folder cannot be read.
base::Strings list_folder(const std::string& folder);

/// A regular file, open for reading.
class File {
 public:
  explicit File(const std::string& path);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  /// Why it could not be opened, such as "Permission denied"; "" if it is open.
  const std::string& problem() const { return problem_; }
  std::uint64_t size() const { return size_; }

  /// Fewer bytes come back at the end of the file, or on an error.
  std::string read(std::uint64_t offset, std::size_t count) const;

 private:
  std::intptr_t descriptor_ = -1;  ///< On Windows, a HANDLE
  std::uint64_t size_ = 0;
  std::string problem_;
};

/// At most the first `limit` bytes; "" if it cannot be read.
std::string read_start(const std::string& path, std::size_t limit);

/// The text of an errno value.
std::string error_text(int error);

}  // namespace softcu::os
