// Loading threads hold a read lock, and exit takes the write lock and never gives it back.
//
// An atexit handler would come too late, after the destructors that the library has registered so
// far. Only the destructors of the exiting thread's thread_local objects run before those. One of
// softcu's own would keep a plug-in from being unloaded, so the C library's own locking function is
// registered in its place.
#include "os/exit_guard.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

#include "os/process_block.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): glibc's own.
extern "C" [[gnu::weak, gnu::visibility("default")]] int __cxa_thread_atexit_impl(
    int (*function)(pthread_rwlock_t*), pthread_rwlock_t* argument, const void* owner);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace softcu::os {
namespace {

constexpr std::time_t seconds_to_stall = 3;

/// It hangs off the process block, so its layout is fixed. A zeroed lock is an open one.
struct Gate {
  pthread_rwlock_t lock;
  std::atomic<bool> is_armed;
  std::atomic<bool> has_been_outlived;
};

Gate* gate() { return shared_data<Gate>(ProcessBlock::exit_gate); }

bool is_main_thread() { return ::syscall(SYS_gettid) == ::getpid(); }

/// The threads that held the lock are not in the child.
void open_in_child() {
  if (Gate* shared = gate()) shared->lock = {};
}

[[gnu::constructor(101)]] void arm() {
  Gate* shared = gate();
  if (shared == nullptr || __cxa_thread_atexit_impl == nullptr) return;
  ::pthread_atfork(nullptr, nullptr, open_in_child);
  if (!is_main_thread() || shared->is_armed.exchange(true)) return;
  // An owner that lies in no module counts as the program.
  __cxa_thread_atexit_impl(::pthread_rwlock_wrlock, &shared->lock, shared);
}

}  // namespace

ExitGuard::ExitGuard() {
  // The main thread may call exit from inside a constructor, and must not wait for itself.
  Gate* shared = is_main_thread() ? nullptr : gate();
  if (shared == nullptr || shared->has_been_outlived) return;
  timespec deadline{};
  ::clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += seconds_to_stall;
  if (::pthread_rwlock_timedrdlock(&shared->lock, &deadline) == 0) {
    held_ = &shared->lock;
  } else {
    shared->has_been_outlived = true;
  }
}

ExitGuard::~ExitGuard() {
  // A constructor may have forked, and this thread is then the child's main one.
  if (held_ != nullptr && !is_main_thread())
    ::pthread_rwlock_unlock(static_cast<pthread_rwlock_t*>(held_));
}

}  // namespace softcu::os
