#include "load/known_hangs.hpp"

#include "base/version.hpp"
#include "os/files.hpp"

namespace softcu::loading {

std::optional<Error> known_hang(const Component& library, const std::string& root) {
  if (library.name != "cufile" || base::Version(library.version) < base::Version("1.16") ||
      os::File(root + "/proc/modules").problem().empty()) {
    return std::nullopt;
  }
  return Error{base::cat("cufile ", library.version, " (", library.source,
                         ") spins for ever in cuFileDriverOpen here, since /proc/modules cannot "
                         "be read"),
               "use cuFile 1.15 or older, or a sandbox that shows /proc/modules"};
}

}  // namespace softcu::loading
