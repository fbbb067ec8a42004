// The plan by which one C function is called from Python.
#pragma once

#include <array>
#include <atomic>
#include <vector>

#include "bindings/extent.hpp"
#include "bindings/signatures.hpp"

namespace softcu::python {

constexpr std::size_t most_parameters = 20;

/// One parameter of the C function. docs/python-internals.md describes the modes.
struct Parameter {
  /// In the order in which they are converted: later ones depend on the numbers in earlier ones.
  enum class Mode {
    value,
    constant,
    reference,  ///< A pointer to one value that the caller gives
    counter,    ///< A pointer to a count that the caller never sees
    output,
    buffer,
    list,
    output_list,
    borrowed_list,  ///< The library points to its own array
    kernel_parameters,
  };
  static constexpr int none = -1;

  Mode mode;
  std::size_t position;  ///< Among the C parameters
  int input;             ///< Among the Python arguments
  const Type* type;
  const char* subject;

  bool is_returned;
  bool is_optional;  ///< Null is good, whatever the count
  bool is_written;
  bool takes_address;  ///< An integer stands for the address of a list
  Word constant;       ///< Also a counter's first value, and the version that a struct is given
  Extent extent;       ///< Its operands are positions
  int used;            ///< The position of the number of items that the function filled in

  int selector;        ///< The position of the attribute that picks the type
  nb::object choices;  ///< Gives that type
  nb::object prepare;  ///< Replaces the argument, given all of them
  nb::object finish;   ///< Replaces a list that is returned
};

/// Made on first access, and never destroyed.
struct Function {
  enum class Result {
    status,  ///< cuFile's has the driver's status in its upper half
    value,
    count,  ///< Of bytes; or, if it is negative, an error
    nothing,
  };

  PyMethodDef definition;
  std::atomic<Word> address;  ///< 0 until the first call
  Invoker invoke;
  std::size_t input_count;
  std::vector<Parameter> values;  ///< The scalars that are passed as they are
  std::vector<Parameter> others;
  std::vector<const Parameter*> results;
  bool is_plain;  ///< Its other parameters are all scalar outputs

  /// How the C function is entered.
  enum class Guard {
    without_gil,
    with_gil,    ///< It cannot wait for anything, and releasing the GIL would be most of its time
    last_error,  ///< Without the GIL, and see last_error.hpp
  };
  Guard guard;
  /// Unless this is `none`, `with_gil` holds only if the parameter at this position has a value
  /// that `is_fixed` marks. The driver asks the kernel for other attributes, such as clock rates.
  int attribute;
  std::vector<bool> is_fixed;

  Result result;
  const Type* result_type;
  const Type* status_type;  ///< Null in the modules that raise
  int too_small;            ///< If not 0: the status that asks for a call with longer lists

  nb::object success;
  // Only the GIL lets calls change these three.
  nb::object last_status;  ///< (status,), since polling gives the same one again and again
  Word last_status_value;
  nb::object last_outputs;  ///< Filled again if the caller has let go of it

  nb::object names;
  nb::object defaults;
  nb::object resolve;  ///< Gives the address
  nb::object fail;     ///< Gives the exception for a status
};

/// `self` is a module with room for this at its end, since only a function whose self is a module
/// passes for a plain one, to pickle among others.
inline Function*& plan_of(PyObject* self) {
  return *reinterpret_cast<Function**>(reinterpret_cast<char*>(self) + PyModule_Type.tp_basicsize);
}

/// The function's body for Python.
PyObject* call(PyObject* self, PyObject* const* arguments, Py_ssize_t count, PyObject* keywords);

}  // namespace softcu::python
