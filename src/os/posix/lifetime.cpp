#include "os/lifetime.hpp"

#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "os/fork_guard.hpp"
#include "os/loader.hpp"
#include "os/posix/pending_error.hpp"

namespace softcu::os {
namespace {

std::atomic<bool> is_kept;
std::atomic<void (*)()> exit_handler;

/// Runs the handler early, since exit destroys the calling thread's thread_local objects before it
/// runs anything else.
struct MainThreadEnd {
  ~MainThreadEnd() { exit_handler.load()(); }
};

}  // namespace

std::uint64_t process_id() { return static_cast<std::uint64_t>(::getpid()); }

void keep_own_code() {
  if (is_kept) return;
  const ForkGuard fork_guard;
  const PendingError pending;
  Dl_info own{};
  if (!own_library_path().empty() && ::dladdr(&is_kept, &own) != 0)
    ::dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  is_kept = true;
}

void call_early_in_exit(void (*handler)()) {
  keep_own_code();
  if (exit_handler.exchange(handler) == nullptr) std::atexit(handler);
  if (::syscall(SYS_gettid) == ::getpid()) {
    thread_local const MainThreadEnd end;
  }
}

}  // namespace softcu::os
