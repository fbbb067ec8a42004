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
  /// Parameters are converted in this order, since later modes depend on the values of earlier
  /// ones.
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
  std::size_t position;  ///< Its index among the C parameters
  int input;             ///< Its index among the Python arguments, or `none`
  const Type* type;
  const char* subject;

  bool is_returned;
  bool is_optional;  ///< Null is allowed, whatever the count says
  bool is_written;
  bool takes_address;  ///< An integer stands for the address of a list
  /// The value of a `constant`, the first value of a `counter`, or the version that an NVML struct
  /// is given.
  Word constant;
  Extent extent;  ///< Its operands are the positions of other parameters
  int used;       ///< The position of the parameter that reports how many items were filled in

  int selector;        ///< The position of an attribute parameter whose value decides the type
  nb::object choices;  ///< Maps that attribute's value to the type
  nb::object prepare;  ///< A hook that gets this argument and all others, and returns what to pass
  nb::object finish;   ///< A hook that converts a returned list
};

/// Made on first access, and never destroyed.
struct Function {
  enum class Result {
    status,  ///< cuFile's has the driver's status in its upper half
    value,
    count,  ///< A number of bytes, or an error if it is negative
    nothing,
  };

  PyMethodDef definition;
  std::atomic<Word> address;  ///< 0 until the first call
  Invoker invoke;
  std::size_t input_count;
  std::vector<Parameter> values;  ///< The scalars that are passed as they are
  std::vector<Parameter> others;
  std::vector<const Parameter*> results;
  bool is_plain;  ///< `others` are all scalar outputs, so `call_plain` can serve it

  /// How the C function is entered.
  enum class Guard {
    without_gil,
    with_gil,    ///< For a function that never blocks, where releasing the GIL would dominate
    last_error,  ///< Releases the GIL, and keeps the runtime's error apart (last_error.hpp)
  };
  Guard guard;
  /// Unless this is `none`, the GIL is kept only if the parameter at this position has a value that
  /// `is_fixed` marks. A query of any other attribute, such as a clock rate, goes to the kernel and
  /// may block.
  int attribute;
  std::vector<bool> is_fixed;

  Result result;
  const Type* result_type;
  const Type* status_type;  ///< Null in the modules that raise rather than return a status
  int too_small;            ///< The status that means "call again with longer lists", or 0

  nb::object success;
  // Calls update these three caches only if Python has a GIL, which is what protects them.
  nb::object last_status;  ///< The last (status,), since polling returns the same one many times
  Word last_status_value;
  nb::object last_outputs;  ///< The last result, which is refilled if the caller has dropped it

  nb::object names;
  nb::object defaults;
  nb::object resolve;  ///< Returns the C function's address
  nb::object fail;     ///< Returns the exception for a status
};

/// A function's plan, which is stored at the end of its `self`. That is an instance of a subclass
/// of the module type, because only a built-in whose `self` is a module counts as a plain function
/// and not as a method, for example to pickle.
inline Function*& plan_of(PyObject* self) {
  return *reinterpret_cast<Function**>(reinterpret_cast<char*>(self) + PyModule_Type.tp_basicsize);
}

/// The C entry point that all the bindings' functions share.
PyObject* call(PyObject* self, PyObject* const* arguments, Py_ssize_t count, PyObject* keywords);

}  // namespace softcu::python
