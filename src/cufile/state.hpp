// What the whole process knows of cuFile's driver.
#pragma once

#include <atomic>

#include "cufile/library.hpp"
#include "os/shared_lock.hpp"

namespace softcu::cufile {

/// It hangs off the process block, so its layout is fixed; see ProcessBlock.
struct State {
  struct Value {
    bool is_set;
    std::uint64_t number;
  };

  std::atomic<bool> locked;
  std::atomic<std::uint64_t> opened_by;  ///< A process id; 0 while it is closed
  std::atomic<bool> is_exiting;
  bool is_initialized;
  bool has_properties;
  std::uint64_t users;
  decltype(api::cuFileDriverClose())::Pointer close;
  std::array<Value, 16> settings;  ///< By Setting
  RawProperties properties;        ///< As last read
};

static_assert(sizeof(State) == 808);

State& shared_state();

/// Why no call may reach cuFile or CUDA any more, if that is so.
std::optional<Error> fork_refusal();
std::optional<Error> exit_refusal();

/// The state, locked. Waiting ends with an error, since the holder may be stuck inside cuFile.
class Locked {
 public:
  Locked();

  /// Why the state must not be touched.
  const std::optional<Error>& refusal() const { return refusal_; }

  State* operator->() const { return &state_; }

 private:
  State& state_;
  std::optional<Error> refusal_;
  os::SharedLock lock_;
};

}  // namespace softcu::cufile
