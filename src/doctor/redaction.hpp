#pragma once

#include "base/text.hpp"
#include "os/environment.hpp"

namespace softcu::doctor {

/// Replaces the names of the user and of the host with <user> and <host>.
class Redaction {
 public:
  /// Hides nothing.
  Redaction() = default;
  Redaction(const os::Environment& environment, const std::string& host);

  std::string operator()(std::string_view text) const;

 private:
  std::vector<std::pair<std::string, std::string_view>> secrets_;
  bool is_on_ = false;
};

}  // namespace softcu::doctor
