// The audit module behind `softcu doctor --watch`. The dynamic loader loads it into every process
// of the watched command, in a namespace of its own, and calls it as rtld-audit(7) describes. It
// logs each library that is asked for, tried and opened; requests.cpp reads the log.
//
// The log is reopened for each record, because the program may close any descriptor and then reuse
// its number.
#include <fcntl.h>
#include <link.h>
#include <sys/uio.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "os/audit.hpp"

namespace {

using softcu::os::AuditEvent;

char log_path[PATH_MAX];
char program[PATH_MAX];

iovec with_its_end(const char* text) { return {const_cast<char*>(text), std::strlen(text) + 1}; }

void record(AuditEvent event, const char* first, const char* second) {
  const int file = ::open(log_path, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0) return;
  char head[32];
  std::snprintf(head, sizeof head, "%c%d", static_cast<char>(event), ::getpid());
  const iovec fields[] = {with_its_end(head), with_its_end(first), with_its_end(second)};
  // One call writes the whole record, so that records from several processes do not interleave.
  if (::lseek(file, 0, SEEK_END) < static_cast<off_t>(softcu::os::largest_audit_log)) {
    [[maybe_unused]] const ssize_t written = ::writev(file, fields, 3);
  }
  ::close(file);
}

/// The dynamic loader gives the program itself an empty name.
const char* name_of(const link_map& object) {
  return object.l_name[0] != '\0' ? object.l_name : program;
}

}  // namespace

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

unsigned la_version(unsigned /*offered*/) {
  const char* log = std::getenv(softcu::os::audit_log_variable);
  std::snprintf(log_path, sizeof log_path, "%s", log != nullptr ? log : "");
  [[maybe_unused]] const ssize_t size = ::readlink("/proc/self/exe", program, sizeof program - 1);
  return 1;  // Every glibc has this version of the interface.
}

char* la_objsearch(const char* name, uintptr_t* cookie, unsigned step) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto& user = *reinterpret_cast<const link_map*>(*cookie);
  step == LA_SER_ORIG ? record(AuditEvent::asked, name, name_of(user))
                      : record(AuditEvent::tried, name, "");
  return const_cast<char*>(name);
}

unsigned la_objopen(link_map* object, Lmid_t /*space*/, uintptr_t* /*cookie*/) {
  record(AuditEvent::opened, name_of(*object), "");
  return 0;  // Do not audit the library's calls, which would slow them down.
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility pop
