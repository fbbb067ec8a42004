// Defers the registration of kernels until the program first uses the runtime.
//
// The code that nvcc generates registers each source file's kernels before main. Passing those
// calls on would load the runtime at start-up, before the program could configure the search, and
// even if it never used a GPU. So the calls are recorded, and replayed once the runtime is open.
// The head of registration.cpp explains how several copies of softcu cooperate.
#pragma once

#include <array>
#include <cstdint>

#include "link/api.hpp"

namespace softcu::link {

Api& runtime_api();

/// Which __cudaRegister function was called. Other releases of softcu read these numbers from
/// shared memory, so they must never change.
enum class Registration : std::uint32_t {
  function,
  variable,
  managed_variable,
  host_variable,
  unified_table,
  end,
};

/// A registration call's arguments after the module's handle. All are pointers or integers.
using Words = std::array<std::uintptr_t, 9>;

/// Replaces __cudaRegisterFatBinary. It returns softcu's own handle, which the functions below
/// take.
void* open_module(void* fat_binary) noexcept;
void record_registration(Registration registration, void* handle, const Words& arguments) noexcept;
void close_module(void* handle) noexcept;

/// Replaces __cudaInitModule, which is called before host code touches a __managed__ variable. It
/// opens the runtime, and returns 0 if there is none.
i8 initialise_module(void* handle) noexcept;

/// Replays to a newly opened runtime the recorded calls of every copy of softcu that would choose
/// that runtime.
void replay_registrations(void* runtime, const char* path);

/// Sends this copy's registrations, past and future, to the static runtime in its own binary, which
/// no other copy uses. Returns false if a shared runtime has received some of them already.
bool use_built_in_runtime(void* runtime);
bool uses_built_in_runtime();

}  // namespace softcu::link
