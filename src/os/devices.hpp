// Whether this user may use a device file. Nothing here opens one.
#pragma once

#include <string>

namespace softcu::os {

struct DeviceAccess {
  enum class State {
    usable,
    missing,
    denied,   ///< By its owner and mode
    blocked,  ///< By the process's control group
  };

  State state = State::usable;
  std::string group;  ///< If it is denied, and members of this group may use it
};

DeviceAccess device_access(const std::string& path);

}  // namespace softcu::os
