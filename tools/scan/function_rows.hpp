// The rows about functions: which symbols keep their ABI from one major to the next.
#pragma once

#include <deque>
#include <ostream>

#include "model.hpp"

namespace scan {

void write_functions(const std::deque<Release>& releases, bool comes_with_driver,
                     std::ostream& out);

/// The rows of a table without prototypes.
void write_jumps(const std::deque<Release>& releases, std::ostream& out);

}  // namespace scan
