#include "load/known_hangs.hpp"

#include "catalog/catalog.hpp"
#include "os/files.hpp"

namespace softcu::loading {

std::optional<Error> known_hang(const Component& library, const std::string& root) {
  for (const catalog::KnownHang& hang : catalog::known_hangs) {
    if (library.name != hang.name ||
        base::Version(library.version) < base::Version(hang.first_version) ||
        os::File(base::cat(root, hang.file)).problem().empty())
      continue;
    return Error{
        base::cat(hang.name, " ", library.version, " (", library.source, ") spins for ever in ",
                  hang.function, " here, since ", hang.file, " cannot be read"),
        base::cat("use ", hang.older_release, " or older, or a sandbox that shows ", hang.file)};
  }
  return std::nullopt;
}

}  // namespace softcu::loading
