#include "link/runtime/registration.hpp"

#include <tuple>
#include <utility>

#include "link/runtime/import.hpp"
#include "os/process_block.hpp"
#include "os/shared_lock.hpp"

namespace softcu::link {
namespace {

// These structs hang off the process block, so their layouts are fixed; see ProcessBlock.

struct Call {
  Call* next;
  Registration registration;
  Words arguments;
};

struct Module {
  void* fat_binary;  // First, as in the runtime's own handles.
  Module* next;
  std::uint32_t built_for;
  bool is_replayed;
  void* real_handle;
  Call* first_call;
  Call* last_call;
};

struct Runtime {
  void* handle;
  const char* path;
};

struct Registry {
  /// Guards the rest. Its holder never calls the dynamic linker, whose lock a waiter may hold.
  std::atomic<bool> locked;
  Module* modules;
  std::array<Runtime, 64> runtime_of_major;
};

static_assert(sizeof(Call) == 88 && sizeof(Module) == 48 && sizeof(Registry) == 1040);

/// Only the copy that made a module knows it as this. The shared list has neither a tail nor back
/// links, and these links spare a walk through all of it for each module.
struct OwnModule {
  Module shared;
  OwnModule* older;
  OwnModule* newer;
};

// The registry's lock guards these two.
OwnModule* newest_own;
std::atomic<bool> is_built_in;

/// The last runtime of another major that this copy would not choose.
std::atomic<void*> declined;

Registry* registry_of_this_copy() {
#ifdef SOFTCU_BRIDGE_TO
  // Older copies of softcu take a bridge for the real runtime. They replay their kernels to it with
  // the shared registry locked, so a bridge that used that one would wait for ever.
  static Registry own;
  return &own;
#else
  return os::shared_data<Registry>(os::ProcessBlock::registrations);
#endif
}

/// The registry, locked. It is null without memory, or where its holder is gone.
class Locked {
 public:
  explicit operator bool() const { return bool(lock_); }
  Registry* operator->() const { return registry_; }

 private:
  Registry* registry_ = registry_of_this_copy();
  os::SharedLock lock_{registry_ != nullptr ? &registry_->locked : nullptr};
};

/// In the order of Registration.
constexpr Symbol registrars[] = {
    cudart::__cudaRegisterFunction(),     cudart::__cudaRegisterVar(),
    cudart::__cudaRegisterManagedVar(),   cudart::__cudaRegisterHostVar(),
    cudart::__cudaRegisterUnifiedTable(), cudart::__cudaRegisterFatBinaryEnd(),
};

// All from the one runtime that serves this copy's major.
std::array<std::atomic<void*>, std::size(registrars)> registrar_addresses;
std::atomic<decltype(cudart::__cudaRegisterFatBinary())::Pointer> register_fat_binary;
std::atomic<decltype(cudart::__cudaUnregisterFatBinary())::Pointer> unregister_fat_binary;
std::atomic<decltype(cudart::__cudaInitModule())::Pointer> init_module;
std::atomic<bool> has_functions;

/// The runtime may be one that another copy has opened, and has already held against the bounds.
void look_up_functions(void* handle) {
  if (has_functions) return;
  const Binding runtime{&runtime_api().descriptor, handle, 0, ""};
  for (std::size_t index = 0; index < std::size(registrars); ++index) {
    registrar_addresses[index] = runtime.direct(registrars[index]);
  }
  register_fat_binary = runtime.find(cudart::__cudaRegisterFatBinary());
  unregister_fat_binary = runtime.find(cudart::__cudaUnregisterFatBinary());
  init_module = runtime.find(cudart::__cudaInitModule());
  has_functions = true;
}

template <class Result>
Result call(const std::atomic<Result (*)(ptr)>& function, ptr argument) {
  return function != nullptr ? function.load()(argument) : Result();
}

/// Callers remove their own arguments in every supported ABI, so passing too many is harmless.
void pass_on(Registration registration, void* real_handle, const Words& words) {
  const auto index = static_cast<std::size_t>(registration);
  void* address = index < std::size(registrars) ? registrar_addresses[index].load() : nullptr;
  if (address == nullptr) return;
  std::apply(
      [&](auto... word) {
        reinterpret_cast<void (*)(void*, decltype(word)...)>(address)(real_handle, word...);
      },
      words);
}

void drop_calls(Module& module) {
  while (module.first_call != nullptr)
    os::free_shared(std::exchange(module.first_call, module.first_call->next));
}

void replay(Module& module) {
  module.real_handle = call(register_fat_binary, module.fat_binary);
  for (const Call* next = module.first_call; next != nullptr; next = next->next) {
    pass_on(next->registration, module.real_handle, next->arguments);
  }
  drop_calls(module);
  module.is_replayed = true;
}

/// Gives the runtime to a major, unless that has one, and replays the major's modules.
void serve(std::uint32_t major, Runtime runtime) {
  look_up_functions(runtime.handle);
  const Locked registry;
  if (!registry) return;
  Runtime& own = registry->runtime_of_major[major];
  if (own.handle == nullptr) own = runtime;
  for (Module* module = registry->modules; module != nullptr; module = module->next) {
    if (module->built_for == major && !module->is_replayed && own.handle == runtime.handle)
      replay(*module);
  }
}

/// The link that leads to `module`, or to the end if that is null. `start` comes before it.
Module** link_to(const Module* module, OwnModule* start, const Locked& registry) {
  Module** link = start != nullptr ? &start->shared.next : &registry->modules;
  while (*link != nullptr && *link != module) link = &(*link)->next;
  return link;
}

std::uint32_t own_major() { return static_cast<std::uint32_t>(runtime_api().descriptor.built_for); }

/// The runtime's own handle of a module that has been replayed, else null.
void* real_handle_of(const Module& module) {
  void* runtime = nullptr;
  {
    const Locked registry;
    if (!registry || !module.is_replayed) return nullptr;
    runtime = registry->runtime_of_major[module.built_for].handle;
  }
  look_up_functions(runtime);  // Another copy may have done the replay.
  return module.real_handle;
}

}  // namespace

bool uses_built_in_runtime() { return is_built_in; }

bool use_built_in_runtime(void* runtime) {
  const Locked registry;
  if (!registry || is_built_in || has_functions) return is_built_in;
  OwnModule* oldest = nullptr;
  for (OwnModule* own = newest_own; own != nullptr; own = own->older) {
    if (own->shared.is_replayed) return false;
    oldest = own;
  }
  look_up_functions(runtime);  // For this runtime, that does not call the dynamic loader.
  for (OwnModule* own = oldest; own != nullptr; own = own->newer) replay(own->shared);
  is_built_in = true;
  return true;
}

void replay_registrations(void* runtime, const char* path) {
  if (is_built_in) return;
  serve(own_major(), {runtime, path});
  // Code of another major may hand its kernels to this one without ever making a call itself.
  std::uint64_t waiting = 0;
  if (const Locked registry; registry) {
    for (const Module* module = registry->modules; module != nullptr; module = module->next) {
      if (!module->is_replayed) waiting |= std::uint64_t{1} << module->built_for;
    }
  }
  for (std::uint32_t major = 0; waiting != 0; ++major, waiting >>= 1U) {
    if ((waiting & 1U) != 0 &&
        would_choose(compiled_for(runtime_api().descriptor.table, static_cast<int>(major)), path)) {
      serve(major, {runtime, path});
    }
  }
}

void* open_module(void* fat_binary) noexcept {
  auto* own = os::new_shared<OwnModule>(
      Module{fat_binary, nullptr, own_major(), false, nullptr, nullptr, nullptr}, nullptr, nullptr);
  if (own == nullptr) return nullptr;
  Runtime chosen{};
  Runtime other{};
  if (const Locked registry; registry) {
    *link_to(nullptr, newest_own, registry) = &own->shared;
    own->older = std::exchange(newest_own, own);
    if (own->older != nullptr) own->older->newer = own;
    chosen = registry->runtime_of_major[own_major()];
    if (is_built_in || (chosen.handle != nullptr && has_functions)) {
      replay(own->shared);
      return own;
    }
    for (const Runtime& runtime : registry->runtime_of_major) {
      if (runtime.handle != nullptr) other = runtime;
    }
  }
  if (chosen.handle != nullptr) {
    serve(own_major(), chosen);
  } else if (other.handle != nullptr && declined != other.handle) {
    if (would_choose(runtime_api().descriptor, other.path)) {
      serve(own_major(), other);
    } else {
      declined = other.handle;
    }
  }
  return own;
}

void record_registration(Registration registration, void* handle, const Words& arguments) noexcept {
  auto* module = static_cast<Module*>(handle);
  if (module == nullptr) return;
  if (const Locked registry; registry && !module->is_replayed) {
    auto* recorded = os::new_shared<Call>(nullptr, registration, arguments);
    if (recorded == nullptr) return;
    (module->first_call == nullptr ? module->first_call : module->last_call->next) = recorded;
    module->last_call = recorded;
    return;
  }
  if (void* real_handle = real_handle_of(*module)) pass_on(registration, real_handle, arguments);
}

void close_module(void* handle) noexcept {
  auto* own = static_cast<OwnModule*>(handle);
  if (own == nullptr) return;
  Module* module = &own->shared;
  {
    const Locked registry;
    if (!registry) return;
    Module** link = link_to(module, own->older, registry);
    if (*link == nullptr) return;
    *link = module->next;
    (own->newer != nullptr ? own->newer->older : newest_own) = own->older;
    if (own->older != nullptr) own->older->newer = own->newer;
  }
  if (void* real_handle = real_handle_of(*module)) call(unregister_fat_binary, real_handle);
  drop_calls(*module);
  os::free_shared(module);
}

i8 initialise_module(void* handle) noexcept {
  if (handle == nullptr || !open(runtime_api())) return 0;
  void* real_handle = real_handle_of(*static_cast<Module*>(handle));
  return real_handle != nullptr ? call(init_module, real_handle) : i8{0};
}

}  // namespace softcu::link
