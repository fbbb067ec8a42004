// What became of one link, and the summary of a whole build.
#pragma once

#include "build/rewrite.hpp"

namespace softcu::build {

struct Outcome {
  std::string output;      ///< Absolute
  base::Strings switched;  ///< The libraries that it now opens through softcu, such as "cublas"
  base::Strings warnings;  ///< Each continues a sentence that starts with the output's name
};

/// Works out what was switched, and what was not, by reading the file that the link produced.
Outcome outcome_of(const LinkCommand& command, const std::vector<LinkedLibrary>& libraries,
                   const Rewrite& rewrite);

/// The record that each link of a build appends to the build's log.
std::string log_record_of(const Outcome& outcome);

/// Reads the log. If a file was linked more than once, only its last link counts.
std::vector<Outcome> outcomes_in(std::string_view log);

// Paths under the working directory are shown relative to it.
base::Strings switched_lines(const std::vector<Outcome>& outcomes);
base::Strings warning_lines(const std::vector<Outcome>& outcomes);

}  // namespace softcu::build
