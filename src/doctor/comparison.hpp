// Groups machines whose doctor reports agree, and lists how each group differs from the largest.
#pragma once

#include <unordered_map>

#include "doctor/saved_reports.hpp"

namespace softcu::doctor {

struct Difference {
  std::string what;
  std::string value;  ///< "" where the machine has no such thing
  std::string usual;
};

struct Group {
  base::Strings machines;
  std::vector<Difference> differences;  ///< How this group differs from the largest group
};

class Comparison {
 public:
  void add(std::string machine, const Facts& facts);

  /// The largest group first. Groups of equal size are in the order in which they were seen.
  std::vector<Group> groups() const;

 private:
  std::vector<std::pair<Facts, base::Strings>> kinds_;
  std::unordered_map<std::string, std::size_t> by_facts_;
};

}  // namespace softcu::doctor
