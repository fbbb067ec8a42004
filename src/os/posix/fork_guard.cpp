#include "os/fork_guard.hpp"

#include <pthread.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <ctime>

#include "os/process_block.hpp"

namespace softcu::os {
namespace {

// One word counts the guarded threads and the forks under way, so each side sees the other. Guards
// pass a fork that is still waiting: a guarded thread may itself be waiting for them.
constexpr unsigned one_fork = 1U << 20U;
constexpr std::chrono::seconds longest_wait(10);

std::atomic<unsigned> activity;
thread_local unsigned guard_depth;

unsigned guarded_threads(unsigned state) { return state % one_fork; }

/// Adds `amount` to the activity once `is_clear` holds, or when the time is up.
template <class Condition>
void add_when(Condition is_clear, unsigned amount) {
  const auto deadline = std::chrono::steady_clock::now() + longest_wait;
  for (unsigned state = activity.load();; state = activity.load()) {
    if (!is_clear(state) && std::chrono::steady_clock::now() < deadline) {
      pause_briefly();
    } else if (activity.compare_exchange_weak(state, state + amount)) {
      return;
    }
  }
}

/// A library's constructor may fork from inside a guard; that one cannot be waited for.
unsigned own_guards() { return guard_depth > 0 ? 1 : 0; }

void before_fork() {
  add_when([](unsigned state) { return guarded_threads(state) == own_guards(); }, one_fork);
}

void in_parent() { activity -= one_fork; }

void in_child() {
  if (guarded_threads(activity.exchange(own_guards())) != own_guards()) {
    process_block().forked_mid_load = true;
  }
}

/// Registering at the first load instead would miss a fork that had already begun.
[[gnu::constructor(101)]] void watch_forks() { ::pthread_atfork(before_fork, in_parent, in_child); }

}  // namespace

ForkGuard::ForkGuard() : saved_errno_(errno) {
  ::pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved_state_);
  if (guard_depth++ == 0) add_when([](unsigned state) { return state < one_fork; }, 1);
}

ForkGuard::~ForkGuard() {
  if (--guard_depth == 0) --activity;
  ::pthread_setcancelstate(saved_state_, nullptr);
  errno = saved_errno_;
}

bool other_threads_are_gone() { return process_block().forked_mid_load; }

void pause_briefly() {
  const timespec pause = {0, 100'000};
  ::nanosleep(&pause, nullptr);
}

}  // namespace softcu::os
