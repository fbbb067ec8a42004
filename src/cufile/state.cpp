#include "cufile/state.hpp"

#include "load/search.hpp"
#include "os/lifetime.hpp"
#include "os/process_block.hpp"

namespace softcu::cufile {

State& shared_state() {
  auto* state = os::shared_data<State>(os::ProcessBlock::cufile);
  if (state == nullptr) throw std::bad_alloc();
  return *state;
}

std::optional<Error> fork_refusal() {
  const std::uint64_t opener = shared_state().opened_by;
  if (opener == 0 || opener == os::process_id())
    return os::process_block().forked_mid_load ? loading::why_disabled() : std::nullopt;
  return Error{"this process was forked while its parent had cuFile's driver open",
               "fork before opening it, or start the child with exec"};
}

std::optional<Error> exit_refusal() {
  if (!shared_state().is_exiting) return std::nullopt;
  return Error{"cuFile's driver has been closed, since the process is exiting",
               "finish with cuFile before main returns"};
}

Locked::Locked()
    : state_(shared_state()),
      refusal_(fork_refusal()),
      lock_(refusal_ ? nullptr : &state_.locked,
            os::SharedLock::Clock::now() + std::chrono::seconds(30)) {
  if (!refusal_ && !lock_) {
    refusal_ = {"another thread has been inside cuFile's driver for 30 s", "see cufile.log"};
  }
}

}  // namespace softcu::cufile
