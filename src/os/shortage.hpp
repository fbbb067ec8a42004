// A lack of descriptors or of memory makes a sound file look missing or broken. The functions of
// this layer note it for their thread, so that a caller can tell, and need not remember the
// failure.
#pragma once

namespace softcu::os {

/// Does nothing unless the errno value `error` is of such a lack.
void note_if_shortage(int error) noexcept;

/// The errno value that this thread has noted since `forget_shortage`; 0 if none.
int shortage() noexcept;
void forget_shortage() noexcept;

}  // namespace softcu::os
