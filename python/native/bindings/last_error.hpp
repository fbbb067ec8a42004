// Keeps Python's errors of the runtime apart from those of the runtime's other users.
//
// A shared runtime has one last error for each thread, and PyTorch, for one, raises whatever it
// finds there after a launch. So each error of a call from Python is moved to a place of Python's
// own, which is what Python's cudaGetLastError reads. The runtime cannot be told to set an error.
// If somebody else's is pending and a call from Python then fails, theirs is overwritten; the new
// error is left in its place, so that they still learn of a failure.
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
