// nvcc's code registers kernels before main. Passing that on would load the runtime at start-up, so
// the calls are recorded, and replayed when the program first uses the runtime.
#pragma once

#include <array>
#include <cstdint>

#include "link/api.hpp"

namespace softcu::link {

Api& runtime_api();

/// The numbers are stored in memory that other releases read, so they never change.
enum class Registration : std::uint32_t {
  function,
  variable,
  managed_variable,
  host_variable,
  unified_table,
  end,
};

/// The arguments after the module's handle. They are all pointers and integers.
using Words = std::array<std::uintptr_t, 9>;

/// Gives softcu's own handle, which the other functions take.
void* open_module(void* fat_binary) noexcept;
void record_registration(Registration registration, void* handle, const Words& arguments) noexcept;
void close_module(void* handle) noexcept;

/// Host code is about to touch a __managed__ variable. Gives 0 if there is no runtime.
i8 initialise_module(void* handle) noexcept;

/// Hands a runtime the records of every copy of softcu that would choose it.
void replay_registrations(void* runtime, const char* path);

/// Hands this copy's records, now and from now on, to the runtime that is built into its binary. No
/// other copy ever gets that runtime. It fails if a shared runtime has got some of them already.
bool use_built_in_runtime(void* runtime);
bool uses_built_in_runtime();

}  // namespace softcu::link
