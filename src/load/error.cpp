#include <softcu/softcu.hpp>

#include "base/quoting.hpp"
#include "base/text.hpp"

namespace softcu {

std::string Error::message() const {
  const auto indented = [](std::string_view text) {
    return base::replace_all(text, "\n", "\n       ");
  };
  return base::printable(
      base::cat("error: ", indented(cause), fix.empty() ? "" : "\n  fix: ", indented(fix)));
}

}  // namespace softcu
