// A shortage is a passing lack of file descriptors or memory. It makes a sound file look missing or
// broken. The functions in this layer note a shortage for the calling thread, so that the caller
// can report the real cause, and try again later instead of remembering the failure. A call that
// signals keep interrupting has the same effect, so EINTR is noted too.
#pragma once

namespace softcu::os {

/// Notes the errno value `error` if it indicates a shortage, as EMFILE and ENOMEM do.
void note_if_shortage(int error) noexcept;

/// The errno value that this thread has noted since `forget_shortage`; 0 if none.
int shortage() noexcept;
void forget_shortage() noexcept;

}  // namespace softcu::os
