#include "os/audit.hpp"

namespace softcu::os {

AuditedRun run_audited(const base::Strings& /*command*/, const std::string& /*module*/,
                       bool /*output_to_stderr*/) {
  return {"only Linux's loader can be watched", 0, ""};
}

}  // namespace softcu::os
