#include "cython/stubs.hpp"

#include "bindings/last_error.hpp"
#include "link/entry.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses,readability-duplicate-include)
namespace softcu::python::cython {
namespace {

using namespace bind;  // The tables name their types without a namespace.

struct Slot {
  std::atomic<void*> address;
  std::atomic<const Function*> function;
};

constexpr std::size_t count = 0
#define STUB(...) +1
#include "cython_stubs.inc"
#undef STUB
    ;

std::array<Slot, count> slots;

SOFTCU_NOINLINE FirstCall fill(Slot& slot, bool may_raise) noexcept {
  const FirstCall found = prepare_first_call(*slot.function, may_raise);
  if (found.address != nullptr) slot.address.store(found.address, std::memory_order_release);
  return found;
}

template <class Signature>
struct Stub;

template <class Result, class... Arguments>
struct Stub<Result(Arguments...)> {
  using Pointer = Result (*)(Arguments...);

  /// Stubs with one signature share this, which keeps each stub's own code small.
  SOFTCU_NOINLINE static Result first_call(Arguments... arguments, Slot& slot) {
    const FirstCall found = fill(slot, std::is_same_v<Result, status>);
    if (found.address != nullptr) return reinterpret_cast<Pointer>(found.address)(arguments...);
    if constexpr (std::is_same_v<Result, i64>) {
      return -static_cast<i64>(found.error);  // cuFile reports an error as a negative count
    } else {
      return link::failed<Result>(found.error);
    }
  }

  /// The runtime must be open before its last error is read, so the slot is filled first.
  SOFTCU_NOINLINE static status guarded_call(Arguments... arguments, Slot& slot) {
    void* address = slot.address.load(std::memory_order_acquire);
    if (address == nullptr) {
      const FirstCall found = fill(slot, true);
      if (found.address == nullptr) return found.error;
      address = found.address;
    }
    return status{last_error::kept_apart(
        [&] { return static_cast<int>(reinterpret_cast<Pointer>(address)(arguments...)); })};
  }

  template <std::size_t index>
  static Result keep_errors_apart(Arguments... arguments) {
    return guarded_call(arguments..., slots[index]);
  }

  template <std::size_t index>
  static Result forward(Arguments... arguments) {
    void* address = slots[index].address.load(std::memory_order_acquire);
    return SOFTCU_LIKELY(address != nullptr) ? reinterpret_cast<Pointer>(address)(arguments...)
                                             : first_call(arguments..., slots[index]);
  }
};

/// A switch and not an array, whose addresses would all be relocated at each import of softcu.
void* stub(std::size_t index) {
  switch (index) {
#define STUB(number, kind, ...) \
  case number:                  \
    return reinterpret_cast<void*>(&Stub<__VA_ARGS__>::kind<number>);
#include "cython_stubs.inc"
#undef STUB
    default:
      return nullptr;
  }
}

}  // namespace

void* assign_stub(std::size_t index, const Function& function) {
  if (index < count) slots[index].function = &function;
  return stub(index);
}

}  // namespace softcu::python::cython
// NOLINTEND(bugprone-macro-parentheses,readability-duplicate-include)
