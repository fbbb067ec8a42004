#include "os/shortage.hpp"

#include <cerrno>
#include <initializer_list>

namespace softcu::os {
namespace {

thread_local int noted;

}  // namespace

void note_if_shortage(int error) noexcept {
  for (const int passing : {EMFILE, ENFILE, ENOMEM, EAGAIN, EINTR}) {
    if (error == passing) noted = error;
  }
}

int shortage() noexcept { return noted; }

void forget_shortage() noexcept { noted = 0; }

}  // namespace softcu::os
