#include "os/devices.hpp"

#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace softcu::os {
namespace {

std::string group_name(gid_t number) {
  group entry{};
  group* found = nullptr;
  std::array<char, 16384> text{};
  ::getgrgid_r(number, &entry, text.data(), text.size(), &found);
  return found != nullptr ? found->gr_name : std::to_string(number);
}

}  // namespace

DeviceAccess device_access(const std::string& path) {
  using State = DeviceAccess::State;
  struct stat facts {};
  if (::stat(path.c_str(), &facts) != 0) return {State::missing, ""};
  if (::access(path.c_str(), R_OK | W_OK) == 0) return {};
  if (errno == EPERM) return {State::blocked, ""};
  const bool group_may = (facts.st_mode & S_IWGRP) != 0 && facts.st_gid != 0;
  return {State::denied, group_may ? group_name(facts.st_gid) : ""};
}

}  // namespace softcu::os
