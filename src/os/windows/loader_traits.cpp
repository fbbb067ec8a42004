// Windows' loader has no hwcaps folders, $PLATFORM or secure mode.
#include "os/loader_traits.hpp"

namespace softcu::os {

base::Strings hwcaps_folders() { return {}; }
std::string loader_platform() { return ""; }
bool starts_in_secure_mode(const std::string& /*program*/) { return false; }
bool may_start_in_secure_mode(const std::string& /*program*/) { return false; }

}  // namespace softcu::os
