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

/// Appends with a single write, so that the texts of processes that share the file do not
/// interleave. The file must exist.
void append_to_file(const std::string& path, std::string_view bytes);

struct Redirections {
  std::string output;  ///< Files for stdout and stderr; "" leaves a stream as it is
  std::string errors;
  bool output_to_stderr = false;
};

struct Ending {
  std::string problem;           ///< Why the program did not start; "" if it did
  int exit_code = 0;             ///< As in a shell: 128 plus the signal's number, if one ended it
  bool was_interrupted = false;  ///< Ended by SIGINT, SIGQUIT, SIGTERM or SIGHUP, not by a crash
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
