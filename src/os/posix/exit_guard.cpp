// Makes exit wait for libraries that other threads are loading. Each loading thread holds a read
// lock. The exiting thread takes the write lock, and never releases it.
//
// The difficulty is to take that lock early enough. An atexit handler would run after the
// destructors that the half-loaded library has registered so far. Only the destructors of the
// exiting thread's thread_local objects run before those. But a thread_local destructor in softcu's
// own code would keep a plug-in from being unloaded, so pthread_rwlock_wrlock itself is registered
// as the main thread's destructor.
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

/// All copies of softcu share this through the process block, so its layout must never change. A
/// zeroed lock is an unlocked one.
struct Gate {
  pthread_rwlock_t lock;
  std::atomic<bool> is_armed;
  std::atomic<bool> has_been_outlived;
};

Gate* gate() { return shared_data<Gate>(ProcessBlock::exit_gate); }

bool is_main_thread() { return ::syscall(SYS_gettid) == ::getpid(); }

/// Resets the lock after a fork, since the threads that held it do not exist in the child.
void open_in_child() {
  if (Gate* shared = gate()) shared->lock = {};
}

[[gnu::constructor(101)]] void arm() {
  Gate* shared = gate();
  if (shared == nullptr || __cxa_thread_atexit_impl == nullptr) return;
  ::pthread_atfork(nullptr, nullptr, open_in_child);
  if (!is_main_thread() || shared->is_armed.exchange(true)) return;
  // The last argument tells glibc which module to keep loaded. A heap address lies in no module, so
  // glibc attributes the destructor to the program, and the plug-in can still be unloaded.
  __cxa_thread_atexit_impl(::pthread_rwlock_wrlock, &shared->lock, shared);
}

}  // namespace

ExitGuard::ExitGuard() {
  // The main thread takes no lock. A library's constructor might call exit on it, and exit would
  // then wait for its own thread.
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
  // If a library's constructor forked, this thread is now the child's main thread. The child's lock
  // has been reset, so it must not be unlocked.
  if (held_ != nullptr && !is_main_thread())
    ::pthread_rwlock_unlock(static_cast<pthread_rwlock_t*>(held_));
}

}  // namespace softcu::os
