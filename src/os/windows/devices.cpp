// Windows has no device files.
#include "os/devices.hpp"

namespace softcu::os {

DeviceAccess device_access(const std::string& /*path*/) { return {}; }

}  // namespace softcu::os
