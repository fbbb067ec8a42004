// Makes fork wait while other threads are loading libraries or holding one of softcu's locks.
//
// A child has only the thread that forked. If another thread was inside dlopen, the child would
// inherit a half-initialised library, and locks that nobody will release. So each ForkGuard counts
// its thread as busy, and a pthread_atfork handler waits until no other thread is. New guards in
// turn wait for a fork that is under way. Both waits have a time limit, because the thread being
// waited for may itself be waiting for this one. A child whose fork gave up is marked, and softcu
// returns errors in it instead of hanging.

#include "os/fork_guard.hpp"

#include <pthread.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <ctime>

#include "os/process_block.hpp"

// ThreadSanitizer defines these.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void AnnotateIgnoreWritesBegin(const char*, int);
[[gnu::weak, gnu::visibility("default")]] void AnnotateIgnoreWritesEnd(const char*, int);
}
// NOLINTEND(readability-identifier-naming)

namespace softcu::os {
namespace {

// `activity` counts guarded threads in its low bits, and forks under way in units of `one_fork`.
// One compare-and-swap can therefore check one count and raise the other. A new guard lets a
// waiting fork go first, but only briefly, since a guarded thread may be waiting for the new
// guard's thread.
constexpr unsigned one_fork = 1U << 20U;
constexpr std::chrono::seconds longest_wait(10);
constexpr std::chrono::milliseconds longest_yield(20);

std::atomic<unsigned> activity;
std::atomic<unsigned> waiting_forks;
thread_local unsigned guard_depth;

/// Whether to hide softcu's writes from the program's ThreadSanitizer. Unless softcu itself was
/// built with it, the sanitizer sees softcu's calls to malloc and memcpy but not the atomics that
/// order them, and would report false races.
bool hides_from_sanitizer() {
#ifdef __SANITIZE_THREAD__
  return false;
#else
  return AnnotateIgnoreWritesBegin != nullptr && AnnotateIgnoreWritesEnd != nullptr;
#endif
}

unsigned guarded_threads(unsigned state) { return state % one_fork; }

/// Adds `amount` to the activity once `is_clear` holds, or when the time is up.
template <class Condition>
void add_when(Condition is_clear, unsigned amount) {
  const auto start = std::chrono::steady_clock::now();
  for (unsigned state = activity.load();; state = activity.load()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (!is_clear(state, waited) && waited < longest_wait) {
      pause_briefly();
    } else if (activity.compare_exchange_weak(state, state + amount)) {
      return;
    }
  }
}

/// A library's constructor may fork while its own thread holds a guard. The fork must not wait for
/// that guard.
unsigned own_guards() { return guard_depth > 0 ? 1 : 0; }

void before_fork() {
  ++waiting_forks;
  add_when([](unsigned state, auto) { return guarded_threads(state) == own_guards(); }, one_fork);
  --waiting_forks;
}

void in_parent() { activity -= one_fork; }

void in_child() {
  waiting_forks = 0;
  if (guarded_threads(activity.exchange(own_guards())) != own_guards()) {
    process_block().forked_mid_load = true;
  }
}

/// Register the handlers at start-up. Doing so at the first load would miss a fork that had already
/// begun by then.
[[gnu::constructor(101)]] void watch_forks() { ::pthread_atfork(before_fork, in_parent, in_child); }

}  // namespace

Unobtrusive::Unobtrusive() : saved_errno_(errno) {
  ::pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved_state_);
  if (hides_from_sanitizer()) AnnotateIgnoreWritesBegin("", 0);
}

Unobtrusive::~Unobtrusive() {
  if (hides_from_sanitizer()) AnnotateIgnoreWritesEnd("", 0);
  ::pthread_setcancelstate(saved_state_, nullptr);
  errno = saved_errno_;
}

ForkGuard::ForkGuard() {
  const auto is_clear = [](unsigned state, auto waited) {
    return state < one_fork && (waiting_forks == 0 || waited > longest_yield);
  };
  if (guard_depth++ == 0) add_when(is_clear, 1);
}

ForkGuard::~ForkGuard() {
  if (--guard_depth == 0) --activity;
}

bool other_threads_are_gone() { return process_block().forked_mid_load; }

void pause_briefly() {
  const timespec pause = {0, 100'000};
  ::nanosleep(&pause, nullptr);
}

}  // namespace softcu::os
