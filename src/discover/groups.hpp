#pragma once

#include "discover/candidate_index.hpp"

namespace softcu::discover {

struct Group {
  std::string root;
  std::string via;  ///< The best tier of the search that leads to it
  int rank = 0;
  Candidates members;
};

/// Every candidate for every component, by installation, best first.
std::vector<Group> installations(CandidateIndex& index);

}  // namespace softcu::discover
