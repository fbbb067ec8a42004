// The C arguments of one call, and the objects that they point into.
#pragma once

#include "bindings/function.hpp"
#include "bindings/kernel_parameters.hpp"

namespace softcu::python {

using Words = std::array<Word, most_parameters>;

class Arguments {
 public:
  /// `words` has the function's scalars already, and receives the rest.
  Arguments(const Function& function, PyObject* const* inputs, Words& words);

  /// Makes the lists as long as their counters ask. False if they are that long already.
  bool grow_lists();

  /// Whether the function has lists, and has counted no items for any of them.
  bool counted_nothing() const;

  /// What a parameter that is returned holds after the call.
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
  Words cells_;  ///< The number that a parameter is or points to
  std::array<nb::object, most_parameters> holders_;
  LaunchStorage launch_;
  bool has_launch_ = false;
};

}  // namespace softcu::python
