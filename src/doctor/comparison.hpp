// Groups machines whose reports agree.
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
  std::vector<Difference> differences;  ///< From the largest group
};

class Comparison {
 public:
  void add(std::string machine, const Facts& facts);

  /// Largest first; of equal ones, the first seen.
  std::vector<Group> groups() const;

 private:
  std::vector<std::pair<Facts, base::Strings>> kinds_;
  std::unordered_map<std::string, std::size_t> by_facts_;
};

}  // namespace softcu::doctor
