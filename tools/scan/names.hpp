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

  /// Source lines that make the compiler evaluate each macro, since only it can say what a macro
  /// stands for. They are parsed after the headers, and `read_probes` collects the results. A line
  /// that does not suit its macro fails to compile, and is ignored.
  const std::string& probes() const { return probes_; }

 private:
  void add_macro(CXCursor cursor, const std::string& name);

  Release& release_;
  std::string probes_;
};

void read_probes(CXCursor translation_unit, Release& release);

}  // namespace scan
