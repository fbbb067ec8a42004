// Whether this user may use a device file. Nothing here opens one.
#pragma once

#include <string>

namespace softcu::os {

struct DeviceAccess {
  enum class State {
    usable,
    missing,
    denied,   ///< The file's owner and mode forbid access
    blocked,  ///< The process's cgroup forbids access
  };

  State state = State::usable;
  std::string group;  ///< If access is denied: a group whose members would have it, if any
};

DeviceAccess device_access(const std::string& path);

}  // namespace softcu::os
