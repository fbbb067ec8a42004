#include "os/shell.hpp"

#include "base/quoting.hpp"
#include "base/text.hpp"

namespace softcu::os {

std::string set_command(std::string_view variable, std::string_view paths) {
  return base::cat("export ", variable, "=", base::shell_word(paths));
}

std::string prepend_to_path_command(std::string_view folder) {
  return set_command("PATH", folder) + ":$PATH";
}

}  // namespace softcu::os
