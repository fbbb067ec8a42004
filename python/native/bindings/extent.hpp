// How many bytes or items CUDA will access in a buffer or a list, as a formula over the other
// arguments or fields. It is used to refuse a buffer that is too short before CUDA overruns it.
#pragma once

#include <vector>

#include "bindings/errors.hpp"

namespace softcu::python {

/// A sum of products, such as pitch * height - pitch + width.
class Extent {
 public:
  Extent() = default;

  /// From (formula as text, ((coefficient, (operand, ...)), ...)), or None.
  explicit Extent(nb::handle description) {
    if (description.is_none()) return;
    formula_ = lasting(description[0]);
    for (const nb::handle term : description[1]) {
      terms_.push_back({nb::cast<int>(term[0]), {}});
      for (const nb::handle operand : term[1])
        terms_.back().operands.push_back(nb::cast<int>(operand));
    }
  }

  bool is_known() const { return formula_ != nullptr; }

  /// The result saturates, so that a huge product cannot wrap round to a small one.
  template <class ValueOf>
  std::size_t evaluate(ValueOf value_of) const {
    long double sum = 0;
    for (const Term& term : terms_) {
      long double product = term.coefficient;
      for (const int operand : term.operands)
        product *= static_cast<long double>(value_of(operand));
      sum += product;
    }
    if (sum >= static_cast<long double>(PY_SSIZE_T_MAX)) return PY_SSIZE_T_MAX;
    return sum > 0 ? static_cast<std::size_t>(sum) : 0;
  }

  template <class ValueOf>
  void check(std::size_t capacity, const char* unit, Subject subject, ValueOf value_of) const {
    const std::size_t needed = evaluate(value_of);
    if (needed <= capacity) return;
    reject(too_short_error(), subject, "has %zu %s, but needs %zu (%s)", capacity, unit, needed,
           formula_);
  }

 private:
  struct Term {
    int coefficient;
    std::vector<int> operands;
  };

  const char* formula_ = nullptr;
  std::vector<Term> terms_;
};

}  // namespace softcu::python
