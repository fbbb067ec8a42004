// Writes a table's rows about functions, which say which symbols keep their ABI from one CUDA major
// to the next. A symbol's declarations are first grouped by major. Neighbouring groups with the
// same ABI share one FUNCTION row. For each major that the row does not span, ROUTE rows say
// whether the function lives on under another name, or has changed and must be refused.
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
