#include "os/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <memory>

#include "os/shortage.hpp"

namespace softcu::os {
namespace {

/// Retries a call that a signal interrupts, as can happen on a network file system. If the call
/// fails for lack of memory or file descriptors, that is noted.
template <class Call>
bool succeeds(Call call) {
  constexpr int most_tries = 100;
  for (int tries = 0; tries < most_tries; ++tries) {
    if (call()) return true;
    if (errno != EINTR) break;
  }
  note_if_shortage(errno);
  return false;
}

}  // namespace

FileStatus status(const std::string& path) {
  struct stat facts {};
  if (!succeeds([&] { return ::stat(path.c_str(), &facts) == 0; })) return {};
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
  std::unique_ptr<char, void (*)(void*)> real(nullptr, std::free);
  succeeds([&] {
    real.reset(::realpath(path.c_str(), nullptr));
    return real != nullptr;
  });
  return real ? real.get() : "";
}

std::string in_code_page(const std::string& path) { return path; }

base::Strings list_folder(const std::string& folder) {
  base::Strings names;
  std::unique_ptr<DIR, int (*)(DIR*)> stream(nullptr, ::closedir);
  succeeds([&] {
    stream.reset(::opendir(folder.c_str()));
    return stream != nullptr;
  });
  while (stream && names.size() < most_folder_entries) {
    const dirent* entry = ::readdir(stream.get());
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  return names;
}

File::File(const std::string& path) {
  // Merely opening a device can have side effects, so check the file's type first.
  struct stat facts {};
  const bool exists = succeeds([&] { return ::stat(path.c_str(), &facts) == 0; });
  if (exists && !S_ISREG(facts.st_mode)) {
    problem_ = S_ISDIR(facts.st_mode) ? "it is a folder" : "it is not a regular file";
    return;
  }
  const auto opens = [&] {
    descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    return descriptor_ >= 0;
  };
  if (!exists || !succeeds(opens)) problem_ = error_text(errno);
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
    if (got < 0) note_if_shortage(errno);
    if (got <= 0) break;
    done += static_cast<std::size_t>(got);
  }
  bytes.resize(done);
  return bytes;
}

}  // namespace softcu::os
