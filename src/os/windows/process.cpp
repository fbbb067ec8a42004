#include "os/process.hpp"

namespace softcu::os {

TemporaryFile::TemporaryFile() = default;
TemporaryFile::~TemporaryFile() = default;

void append_to_file(const std::string& /*path*/, std::string_view /*bytes*/) {}

Ending run_and_wait(const base::Strings& /*command*/, const Environment::Variables& /*variables*/,
                    const Redirections& /*redirections*/) {
  return {"this works only on Linux", 0, false};
}

ParentProcess parent_process() { return {}; }

}  // namespace softcu::os
