#include "os/posix/pending_error.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace softcu::os {
namespace {

constexpr char mark[] = "(softcu has kept this error) ";

}  // namespace

PendingError::PendingError() noexcept {
  const char* pending = ::dlerror();
  if (pending == nullptr) return;
  // Strip what an earlier restoration added, or the text would grow each time.
  if (const char* marked = std::strstr(pending, mark)) pending = marked + sizeof mark - 1;
  if (::asprintf(&text_, "%s%s", mark, pending) < 0) text_ = nullptr;
}

PendingError::~PendingError() {
  ::dlerror();
  if (text_ != nullptr) static_cast<void>(::dlsym(RTLD_DEFAULT, text_));
  std::free(text_);
}

}  // namespace softcu::os
