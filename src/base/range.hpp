#pragma once

#include <limits>

namespace softcu::base {

/// Whole numbers from `first` to `last`, both included. By default it sets no bound.
struct Range {
  static constexpr int unbounded = std::numeric_limits<int>::max();

  int first = 0;
  int last = unbounded;

  constexpr bool contains(int number) const { return first <= number && number <= last; }
};

}  // namespace softcu::base
