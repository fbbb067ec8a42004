#include "os/audit.hpp"

#include "os/files.hpp"
#include "os/process.hpp"

namespace softcu::os {

AuditedRun run_audited(const base::Strings& command, const std::string& module,
                       bool output_to_stderr) {
  using base::cat;
  if (base::has_text(module, ":"))
    return {cat("the loader cannot take ", module, ", which has a colon in its path"), 0, ""};
  const TemporaryFile log;
  if (log.path().empty()) return {"there is no temporary folder to write to", 0, ""};
  const std::string_view others = variable("LD_AUDIT");
  const Ending ending = run_and_wait(command,
                                     {{"LD_AUDIT", cat(module, others.empty() ? "" : ":", others)},
                                      {audit_log_variable, log.path()}},
                                     {"", "", output_to_stderr});
  return {ending.problem, ending.exit_code, read_start(log.path(), largest_audit_log)};
}

}  // namespace softcu::os
