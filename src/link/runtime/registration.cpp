// Records kernel registrations, and replays them to the runtime; registration.hpp says why.
//
// An executable and its plug-ins may each hold a copy of softcu, and one of them may launch a
// kernel that another registered. So the copy that first opens the runtime must replay the others'
// recorded calls too.
//
// All copies therefore keep their modules (one for each fat binary) in one Registry in the process
// block. It also holds, for each CUDA major that code was built for, the runtime that serves it.
// Until its major has a runtime, a module collects its calls in a list. `serve` assigns the runtime
// and replays those lists, and later calls pass straight through. A module that is unregistered
// before then is simply dropped.

#include "link/runtime/registration.hpp"

#include <tuple>
#include <utility>

#include "link/runtime/import.hpp"
#include "os/process_block.hpp"
#include "os/shared_lock.hpp"

namespace softcu::link {
namespace {

// Other releases of softcu reach these structs through the process block, so their layouts must
// never change; see ProcessBlock.

struct Call {
  Call* next;
  Registration registration;
  Words arguments;
};

struct Module {
  void* fat_binary;  // This comes first, as it does in the runtime's own handles.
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
  /// Guards the other fields. Never call the dynamic loader while holding it: a thread that waits
  /// for this lock may be in a library's constructor, and so hold the loader's lock.
  std::atomic<bool> locked;
  Module* modules;
  std::array<Runtime, 64> runtime_of_major;
};

static_assert(sizeof(Call) == 88 && sizeof(Module) == 48 && sizeof(Registry) == 1040);

/// A Module with links that only the copy which made it knows about. The shared list is singly
/// linked and has no tail pointer, so without these, each addition or removal would walk all of it.
struct OwnModule {
  Module shared;
  OwnModule* older;
  OwnModule* newer;
};

// The registry's lock guards these two.
OwnModule* newest_own;
std::atomic<bool> is_built_in;

/// The last runtime that another major had opened, and that this copy found it would not choose.
/// Remembering it saves a search for each further module.
std::atomic<void*> declined;

Registry* registry_of_this_copy() {
#ifdef SOFTCU_BRIDGE_TO
  // A bridge needs a private registry. Older copies of softcu mistake it for the real runtime, and
  // replay their kernels to it with the shared registry locked, so using that one would deadlock.
  static Registry own;
  return &own;
#else
  return os::shared_data<Registry>(os::ProcessBlock::registrations);
#endif
}

/// Locks the registry. It converts to false if there is no memory for the registry, or if the
/// thread that holds the lock no longer exists, as after a fork.
class Locked {
 public:
  explicit operator bool() const { return bool(lock_); }
  Registry* operator->() const { return registry_; }

 private:
  Registry* registry_ = registry_of_this_copy();
  os::SharedLock lock_{registry_ != nullptr ? &registry_->locked : nullptr};
};

/// The runtime's function for each value of Registration, in that order.
constexpr Symbol registrars[] = {
    cudart::__cudaRegisterFunction(),     cudart::__cudaRegisterVar(),
    cudart::__cudaRegisterManagedVar(),   cudart::__cudaRegisterHostVar(),
    cudart::__cudaRegisterUnifiedTable(), cudart::__cudaRegisterFatBinaryEnd(),
};

// These addresses all come from the one runtime that serves this copy's major.
std::array<std::atomic<void*>, std::size(registrars)> registrar_addresses;
std::atomic<decltype(cudart::__cudaRegisterFatBinary())::Pointer> register_fat_binary;
std::atomic<decltype(cudart::__cudaUnregisterFatBinary())::Pointer> unregister_fat_binary;
std::atomic<decltype(cudart::__cudaInitModule())::Pointer> init_module;
std::atomic<bool> has_functions;

/// The Binding gets major 0, which skips the check of the runtime's major. Whichever copy chose
/// this runtime has checked it already.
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

/// Calls the runtime's registration function with all nine words, however many it takes. That is
/// harmless, since in every supported ABI the caller removes the arguments.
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

/// Assigns `runtime` to the code built for `major`, and replays that code's modules. It does
/// nothing if the major has another runtime already.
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

/// Finds the pointer in the shared list that points to `module`, or the list's final null pointer
/// if `module` is null. The walk begins at `start`, an earlier module, or at the head if that is
/// null.
Module** link_to(const Module* module, OwnModule* start, const Locked& registry) {
  Module** link = start != nullptr ? &start->shared.next : &registry->modules;
  while (*link != nullptr && *link != module) link = &(*link)->next;
  return link;
}

std::uint32_t own_major() { return static_cast<std::uint32_t>(runtime_api().descriptor.built_for); }

/// The runtime's own handle for a module; null if the module has not been replayed yet.
void* real_handle_of(const Module& module) {
  void* runtime = nullptr;
  {
    const Locked registry;
    if (!registry || !module.is_replayed) return nullptr;
    runtime = registry->runtime_of_major[module.built_for].handle;
  }
  // If another copy did the replay, this copy has not looked the functions up yet.
  look_up_functions(runtime);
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
  // This is safe under the lock, since the built-in runtime needs no dynamic loader.
  look_up_functions(runtime);
  for (OwnModule* own = oldest; own != nullptr; own = own->newer) replay(own->shared);
  is_built_in = true;
  return true;
}

void replay_registrations(void* runtime, const char* path) {
  if (is_built_in) return;
  serve(own_major(), {runtime, path});
  // Code built for another major may pass its kernels to this code to launch, and never call the
  // runtime itself. So replay its modules too, if it would choose this same runtime.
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
