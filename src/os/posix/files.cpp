#include "os/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <memory>

namespace softcu::os {

FileStatus status(const std::string& path) {
  struct stat facts {};
  if (::stat(path.c_str(), &facts) != 0) return {};
  using Kind = FileStatus::Kind;
  const Kind kind = S_ISREG(facts.st_mode)   ? Kind::file
                    : S_ISDIR(facts.st_mode) ? Kind::folder
                                             : Kind::special;
  return {
      kind,
      {facts.st_dev, facts.st_ino},
      static_cast<std::uint64_t>(facts.st_size),
      (facts.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)) != 0,
      (facts.st_mode & S_IWOTH) != 0 && (facts.st_mode & S_ISVTX) != 0,
      static_cast<std::uint64_t>(facts.st_mtim.tv_sec * 1'000'000 + facts.st_mtim.tv_nsec / 1000)};
}

std::string real_path(const std::string& path) {
  const std::unique_ptr<char, void (*)(void*)> real(::realpath(path.c_str(), nullptr), std::free);
  return real ? real.get() : "";
}

std::string in_code_page(const std::string& path) { return path; }

base::Strings list_folder(const std::string& folder) {
  base::Strings names;
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(::opendir(folder.c_str()), ::closedir);
  while (stream && names.size() < most_folder_entries) {
    const dirent* entry = ::readdir(stream.get());
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  return names;
}

File::File(const std::string& path) {
  // Merely opening a device can have effects, so look first.
  struct stat facts {};
  const bool exists = ::stat(path.c_str(), &facts) == 0;
  if (exists && !S_ISREG(facts.st_mode)) {
    problem_ = S_ISDIR(facts.st_mode) ? "it is a folder" : "it is not a regular file";
    return;
  }
  if (exists) descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (descriptor_ < 0) problem_ = error_text(errno);
  size_ = static_cast<std::uint64_t>(facts.st_size);
}

File::~File() {
  if (descriptor_ >= 0) ::close(static_cast<int>(descriptor_));
}

std::string File::read(std::uint64_t offset, std::size_t count) const {
  std::string bytes(descriptor_ >= 0 ? count : 0, '\0');
  std::size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t got = ::pread(static_cast<int>(descriptor_), &bytes[done], bytes.size() - done,
                                static_cast<off_t>(offset + done));
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) break;
    done += static_cast<std::size_t>(got);
  }
  bytes.resize(done);
  return bytes;
}

}  // namespace softcu::os
