#include "bindings/last_error.hpp"

#include <utility>

#include "link/runtime/import.hpp"

namespace softcu::link {
extern "C" status cudaGetDeviceCount(ptr count);
extern "C" status cudaGetLastError();
extern "C" status cudaPeekAtLastError();
}  // namespace softcu::link

namespace softcu::python::last_error {
namespace {

thread_local int own_error = 0;

/// The reason why the runtime cannot start, or 0. Such a runtime reports that reason as its last
/// error for ever, to all its users, so Python must see it too.
int failure_to_start() {
  int count = 0;
  return is_pending() ? static_cast<int>(link::cudaGetDeviceCount(&count)) : 0;
}

int peek() { return own_error != 0 ? own_error : failure_to_start(); }
int get() { return own_error != 0 ? std::exchange(own_error, 0) : failure_to_start(); }

}  // namespace

bool is_pending() { return link::cudaPeekAtLastError() != bind::status::success; }

void take_over(int status, bool was_pending) {
  // The runtime does not record cudaErrorNotReady as an error, so neither do we.
  constexpr int not_ready = link::value_of("cudaErrorNotReady");
  const int error = was_pending ? status : static_cast<int>(link::cudaGetLastError());
  if (error != 0 && error != not_ready) own_error = error;
}

int (*stand_in_for(std::string_view name))() {
  if (name == "cudaGetLastError") return get;
  return name == "cudaPeekAtLastError" ? peek : nullptr;
}

}  // namespace softcu::python::last_error
