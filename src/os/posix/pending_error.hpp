#pragma once

namespace softcu::os {

/// Every call to the dynamic loader clears the error that the program has yet to fetch with
/// dlerror. This brings that error back when it ends, and clears those of softcu's own calls. The
/// loader cannot be handed a text, so the old one returns at the end of a new one.
class PendingError {
 public:
  PendingError() noexcept;
  ~PendingError();
  PendingError(const PendingError&) = delete;
  PendingError& operator=(const PendingError&) = delete;

 private:
  char* text_ = nullptr;
};

}  // namespace softcu::os
