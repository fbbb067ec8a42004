#include "os/exit_guard.hpp"

namespace softcu::os {

ExitGuard::ExitGuard() = default;

ExitGuard::~ExitGuard() = default;

}  // namespace softcu::os
