// The C arguments of one call, and the objects that they point into.
#pragma once

#include "bindings/function.hpp"
#include "bindings/kernel_parameters.hpp"

namespace softcu::python {

using Words = std::array<Word, most_parameters>;

class Arguments {
 public:
  /// Converts the arguments. `words` already holds the scalar ones, and receives the rest.
  Arguments(const Function& function, PyObject* const* inputs, Words& words);

  /// Enlarges each output list for which the function has reported more items than fit. Returns
  /// whether any grew, in which case the call must be repeated.
  bool grow_lists();

  /// Whether the function has counted output lists, and reported no items for any of them.
  bool counted_nothing() const;

  /// The value of an output parameter after the call.
  nb::object result(const Parameter& parameter);

 private:
  void convert(const Parameter& parameter);
  const Type& type_of(const Parameter& parameter) const;
  nb::object prepared(const Parameter& parameter) const;
  Word hold(const Parameter& parameter, Pointer pointer);
  Word reference(const Parameter& parameter, PyObject* value);
  Word output(const Parameter& parameter);
  Word list(const Parameter& parameter, PyObject* value);
  Word output_list(const Parameter& parameter);
  void check_extent(const Parameter& parameter, const Pointer& pointer, const char* unit) const;
  nb::object filled_list(const Parameter& parameter);

  const Function& function_;
  PyObject* const* inputs_;
  Words& words_;
  Words cells_;  ///< For each parameter, the scalar that it is or that it points to
  std::array<nb::object, most_parameters> holders_;
  LaunchStorage launch_;
  bool has_launch_ = false;
};

}  // namespace softcu::python
