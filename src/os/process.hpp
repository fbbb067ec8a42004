// Runs another program on the user's behalf, and waits for it however long it takes. POSIX only.
#pragma once

#include <string>

#include "base/text.hpp"
#include "os/environment.hpp"

namespace softcu::os {

/// An empty file in a folder of this user's, which is removed with this object.
class TemporaryFile {
 public:
  TemporaryFile();
  ~TemporaryFile();  // NOLINT(performance-trivially-destructible): only on Windows
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  /// "" if there is no temporary folder to write to.
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// In one write, so that processes which share the file do not mix their texts. The file must
/// exist.
void append_to_file(const std::string& path, std::string_view bytes);

struct Redirections {
  std::string output;  ///< Files for stdout and stderr; "" leaves a stream as it is
  std::string errors;
  bool output_to_stderr = false;
};

struct Ending {
  std::string problem;           ///< Why it did not start
  int exit_code = 0;             ///< As a shell gives it: 128 plus the signal that ended it
  bool was_interrupted = false;  ///< By a signal that asks a program to stop, and not by a crash
};

/// The program shares this process's terminal. An interrupt ends only the program, and a request to
/// terminate is passed on to it.
Ending run_and_wait(const base::Strings& command, const Environment::Variables& variables,
                    const Redirections& redirections = {});

struct ParentProcess {
  std::string program;
  base::Strings command;
};

ParentProcess parent_process();

}  // namespace softcu::os
