#include "cufile/state.hpp"

#include <chrono>

#include "os/lifetime.hpp"
#include "os/process_block.hpp"

namespace softcu::cufile {

State& shared_state() {
  std::atomic<void*>& slot = os::process_block().slots[os::ProcessBlock::cufile];
  void* known = slot.load();
  if (known != nullptr) return *static_cast<State*>(known);
  auto* fresh = new State();
  if (slot.compare_exchange_strong(known, fresh)) return *fresh;
  delete fresh;
  return *static_cast<State*>(known);
}

std::optional<Error> fork_refusal() {
  const std::uint64_t opener = shared_state().opened_by;
  if ((opener == 0 || opener == os::process_id()) && !os::process_block().forked_mid_load)
    return std::nullopt;
  return Error{"this process was forked while its parent had cuFile's driver open",
               "fork before opening it, or start the child with exec"};
}

std::optional<Error> exit_refusal() {
  if (!shared_state().is_exiting) return std::nullopt;
  return Error{"cuFile's driver has been closed, since the process is exiting",
               "finish with cuFile before main returns"};
}

Locked::Locked() : state_(shared_state()), refusal_(fork_refusal()) {
  if (refusal_) return;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (state_.locked.exchange(true, std::memory_order_acquire)) {
    if (std::chrono::steady_clock::now() > deadline) {
      refusal_ = {"another thread has been inside cuFile's driver for 30 s", "see cufile.log"};
      return;
    }
    os::pause_briefly();
  }
  is_held_ = true;
}

Locked::~Locked() {
  if (is_held_) state_.locked.store(false, std::memory_order_release);
}

}  // namespace softcu::cufile
