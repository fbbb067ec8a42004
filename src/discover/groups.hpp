#pragma once

#include "discover/inventory.hpp"

namespace softcu::discover {

struct Group {
  std::string root;
  std::string via;  ///< The best step of the search that leads to it
  int rank = 0;
  Candidates members;
};

/// Every candidate for every component, by installation, best first.
std::vector<Group> installations(Inventory& inventory);

}  // namespace softcu::discover
