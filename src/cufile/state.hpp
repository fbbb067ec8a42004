// The state of cuFile's driver, which all copies of softcu in a process share.
#pragma once

#include <atomic>

#include "cufile/library.hpp"
#include "os/shared_lock.hpp"

namespace softcu::cufile {

/// Other releases of softcu reach this through the process block, so its layout must never change;
/// see ProcessBlock.
struct State {
  struct Value {
    bool is_set;
    std::uint64_t number;
  };

  std::atomic<bool> locked;
  std::atomic<std::uint64_t> opened_by;  ///< The opener's process id; 0 while the driver is closed
  std::atomic<bool> is_exiting;
  bool is_initialized;
  bool has_properties;
  std::uint64_t users;
  decltype(api::cuFileDriverClose())::Pointer close;
  std::array<Value, 16> settings;  ///< Indexed by Setting
  RawProperties properties;        ///< The values last read from cuFile
};

static_assert(sizeof(State) == 808);

State& shared_state();

/// These return an error if cuFile must not be called any more: in a child that was forked while
/// the driver was open or a library was loading, and once exit has closed the driver.
std::optional<Error> fork_refusal();
std::optional<Error> exit_refusal();

/// Locks the state. It gives up with an error after 30 s, since the holder may be stuck in cuFile.
class Locked {
 public:
  Locked();

  /// If this is set, the lock was not taken, and the state must not be touched.
  const std::optional<Error>& refusal() const { return refusal_; }

  State* operator->() const { return &state_; }

 private:
  State& state_;
  std::optional<Error> refusal_;
  os::SharedLock lock_;
};

}  // namespace softcu::cufile
