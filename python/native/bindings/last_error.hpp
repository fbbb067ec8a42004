// Keeps the CUDA runtime's errors from Python's calls apart from those of its other users.
//
// A shared runtime has one last error for each thread, and PyTorch, for example, raises whatever it
// finds there after a launch. So when a call from Python fails, its error is moved to a variable of
// our own, which is what Python's cudaGetLastError reads.
//
// The runtime has no way to set its last error. If another user's error is pending when a call from
// Python fails, it is overwritten and cannot be restored. The new error is then left in the runtime
// too, so that the other user still learns of a failure.
#pragma once

#include <string_view>

namespace softcu::python::last_error {

bool is_pending();
void take_over(int status, bool was_pending);

/// `call` calls the runtime, and gives its status. None of this needs the GIL.
template <class Call>
int kept_apart(Call call) {
  const bool was_pending = is_pending();
  const int status = call();
  if (status != 0) take_over(status, was_pending);
  return status;
}

/// What Python calls in place of cudaGetLastError and cudaPeekAtLastError; null for other names.
int (*stand_in_for(std::string_view name))();

}  // namespace softcu::python::last_error
