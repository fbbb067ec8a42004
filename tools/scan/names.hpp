// The names that exist only in source code: typedefs, macros and repeated enumerators.
#pragma once

#include <clang-c/Index.h>

#include <string>

#include "model.hpp"

namespace scan {

class NameCollector {
 public:
  explicit NameCollector(Release& release) : release_(release) {}

  /// Ignores a cursor of any other kind.
  void add(CXCursor cursor);

  /// Only the compiler can say what a macro stands for. These lines, parsed after the headers, make
  /// it say so to `read_probes`. Those that do not fit their macro are errors, and give nothing.
  const std::string& probes() const { return probes_; }

 private:
  void add_macro(CXCursor cursor, const std::string& name);

  Release& release_;
  std::string probes_;
};

void read_probes(CXCursor translation_unit, Release& release);

}  // namespace scan
