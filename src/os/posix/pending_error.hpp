#pragma once

namespace softcu::os {

/// Preserves the program's dlerror across softcu's own calls to the dynamic loader, each of which
/// would clear it. The destructor discards softcu's errors and restores the program's. There is no
/// way to set dlerror's text, so it looks up a symbol with that text as its name, and the old
/// message comes back at the end of an "undefined symbol" error.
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
