// Reads the index of a static library.
#pragma once

#include "base/text.hpp"

namespace softcu::binary {

/// The symbols that an archive's members define. Empty if the file is not an archive, or if its
/// index is absent, damaged or larger than 64 MiB.
base::Strings archive_symbols(const std::string& path);

}  // namespace softcu::binary
