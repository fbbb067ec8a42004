// The path of every call from Python into CUDA.
//
// All the bindings' functions share one body, `call`, which follows the function's plan
// (function.hpp). It puts the arguments in order, converts each to a 64-bit word, calls C through
// an invoker for the signature (signatures.hpp), and builds the result.
//
// Many CUDA calls are so short that conversion dominates their time, so there are two routes.
// `call_plain` serves functions that have only scalar inputs and outputs, and avoids allocating.
// `call_any` serves the rest, with an `Arguments` object that converts buffers, lists and structs
// and keeps them alive during the call.
#include <algorithm>
#include <cerrno>
#include <climits>

#include "bindings/arguments.hpp"
#include "bindings/last_error.hpp"
#include "bindings/memory.hpp"

namespace softcu::python {
namespace {

using Inputs = std::array<PyObject*, most_parameters>;
using Returned = std::array<Word, 4>;

/// Puts keyword arguments and defaults in their places.
[[gnu::noinline]] void bind(const Function& function, PyObject* const* arguments, Py_ssize_t count,
                            PyObject* keywords, Inputs& inputs) {
  const Subject subject{function.definition.ml_name};
  PyObject* names = function.names.ptr();
  const Py_ssize_t wanted = PyTuple_GET_SIZE(names);
  if (count > wanted) {
    reject(PyExc_TypeError, subject, "takes %zd arguments, %R, but got %zd", wanted, names, count);
  }
  inputs.fill(nullptr);
  std::copy_n(arguments, count, inputs.begin());
  for (Py_ssize_t index = 0; keywords != nullptr && index < PyTuple_GET_SIZE(keywords); ++index) {
    PyObject* keyword = PyTuple_GET_ITEM(keywords, index);
    const Py_ssize_t place = PySequence_Index(names, keyword);
    if (place < 0) reject(PyExc_TypeError, subject, "has no argument %R", keyword);
    PyObject*& input = inputs[static_cast<std::size_t>(place)];
    if (input != nullptr) reject(PyExc_TypeError, subject, "got the argument %R twice", keyword);
    input = arguments[count + index];
  }
  const Py_ssize_t required = wanted - PyTuple_GET_SIZE(function.defaults.ptr());
  for (Py_ssize_t place = count; place < wanted; ++place) {
    PyObject*& input = inputs[static_cast<std::size_t>(place)];
    if (input != nullptr) continue;
    if (place < required) {
      reject(PyExc_TypeError, subject, "lacks the argument %R", PyTuple_GET_ITEM(names, place));
    }
    input = PyTuple_GET_ITEM(function.defaults.ptr(), place - required);
  }
}

[[gnu::noinline]] Word resolve(Function& function) {
  return function.address = nb::cast<Word>(function.resolve());
}

[[gnu::always_inline]] inline bool keeps_gil(const Function& function, const Words& words) {
  if (function.guard != Function::Guard::with_gil) return false;
  if (function.attribute == Parameter::none) return true;
  const Word value = words[static_cast<std::size_t>(function.attribute)];
  return value < function.is_fixed.size() && function.is_fixed[value];
}

[[gnu::always_inline]] inline void invoke(Function& function, const Words& words, Word* result) {
  Word address = function.address.load(std::memory_order_acquire);
  if (address == 0) address = resolve(function);
  const auto enter = [&] {
    function.invoke(address, words.data(), result);
    return static_cast<int>(*result);
  };
  if (keeps_gil(function, words)) {
    enter();
    return;
  }
  const WithoutGil without_gil;
  if (function.guard == Function::Guard::last_error) {
    last_error::kept_apart(enter);
  } else {
    enter();
  }
}

nb::object status_alone(Function& function, Word status) {
  if (status != function.last_status_value) {
    nb::object tuple = nb::make_tuple(from_word(*function.status_type, status));
    if constexpr (is_free_threaded) return tuple;
    function.last_status = std::move(tuple);
    function.last_status_value = status;
  }
  return function.last_status;
}

/// Makes the tuple (status, None, ...), with a None for each output.
nb::object status_tuple(const Function& function, Word status) {
  const auto size = static_cast<Py_ssize_t>(function.results.size() + 1);
  nb::object first = status == 0 ? function.success : from_word(*function.status_type, status);
  nb::object tuple = checked(PyTuple_New(size));
  PyTuple_SET_ITEM(tuple.ptr(), 0, first.release().ptr());
  for (Py_ssize_t index = 1; index < size; ++index) {
    PyTuple_SET_ITEM(tuple.ptr(), index, Py_NewRef(Py_None));
  }
  return tuple;
}

[[gnu::always_inline]] inline void replace_item(nb::handle tuple, Py_ssize_t index,
                                                nb::object item) {
  PyObject* old = PyTuple_GET_ITEM(tuple.ptr(), index);
  PyTuple_SET_ITEM(tuple.ptr(), index, item.release().ptr());
  Py_DECREF(old);
}

/// Builds the result of a successful plain call. Most callers unpack the tuple and drop it, so if
/// we hold the only reference to the previous one, it is refilled, as Python's own zip does. A
/// handle in it is reused likewise. That is not safe from Python 3.14 on, where a tuple caches its
/// hash.
nb::object plain_outputs(Function& function, const Words& cells) {
  constexpr bool may_reuse = PY_VERSION_HEX < 0x030E0000 && !is_free_threaded;
  const bool is_free =
      may_reuse && function.last_outputs.is_valid() && Py_REFCNT(function.last_outputs.ptr()) == 1;
  nb::object tuple = is_free ? function.last_outputs : status_tuple(function, 0);
  if (may_reuse && !is_free) function.last_outputs = tuple;
  Py_ssize_t index = 0;
  for (const Parameter& output : function.others) {
    PyObject* old = PyTuple_GET_ITEM(tuple.ptr(), ++index);
    const Type& type = *output.type;
    const Word cell = cells[output.position];
    if (type.kind == Type::Kind::integer && cell <= INT_MAX && cell <= type.most) {
      replace_item(tuple, index, checked(PyLong_FromLong(static_cast<long>(cell))));
    } else if (type.kind == Type::Kind::handle && Py_TYPE(old) == type.class_object() &&
               Py_REFCNT(old) == 1) {
      memory_of(old).cell = cell;
    } else {
      replace_item(tuple, index, from_word(type, cell));
    }
  }
  return tuple;
}

nb::object call_plain(Function& function, Words& words) {
  Words cells;
  for (const Parameter& output : function.others) {
    cells[output.position] = 0;
    words[output.position] = word_of(&cells[output.position]);
  }
  Word returned = 0;
  invoke(function, words, &returned);
  const Word status = static_cast<std::uint32_t>(returned);
  if (function.others.empty()) return status_alone(function, status);
  return status == 0 ? plain_outputs(function, cells) : status_tuple(function, status);
}

[[noreturn]] void raise_status(const Function& function, long long status, long long detail) {
  const nb::object error = function.fail(status, detail);
  PyErr_SetObject(error.type().ptr(), error.ptr());
  throw nb::python_error();
}

nb::object own_result(const Function& function, const Returned& returned) {
  const Type& type = *function.result_type;
  if (type.kind != Type::Kind::record) return from_word(type, returned[0]);
  nb::object record = new_memory(type, 1);
  std::memcpy(memory_of(record).address, returned.data(), std::min(type.size, sizeof returned));
  return record;
}

/// The outputs without the status: None, one, or a tuple.
nb::object bare_outputs(const Function& function, Arguments& arguments) {
  if (function.results.empty()) return nb::none();
  if (function.results.size() == 1) return arguments.result(*function.results[0]);
  nb::list outputs;
  for (const Parameter* output : function.results) outputs.append(arguments.result(*output));
  return checked(PyList_AsTuple(outputs.ptr()));
}

[[gnu::noinline]] nb::object call_any(Function& function, PyObject* const* inputs, Words& words) {
  Arguments arguments(function, inputs, words);
  Returned returned{};
  int status = 0;
  do {
    invoke(function, words, returned.data());
    status = static_cast<int>(returned[0]);
  } while (function.too_small != 0 && (status == 0 || status == function.too_small) &&
           arguments.grow_lists());
  // NVML may report "too small" for a null list even if there are no items. That is a success.
  if (function.too_small != 0 && status == function.too_small && arguments.counted_nothing())
    status = 0;

  const bool raises = function.status_type == nullptr;
  if (function.result != Function::Result::status) {
    const auto count = static_cast<long long>(returned[0]);
    if (function.result == Function::Result::nothing) return nb::none();
    if (function.result == Function::Result::count && count < 0)
      raise_status(function, count, errno);
    nb::object value = own_result(function, returned);
    return raises ? value : nb::make_tuple(function.success, value);
  }
  if (raises) {
    if (status != 0) raise_status(function, status, static_cast<int>(returned[0] >> 32U));
    return bare_outputs(function, arguments);
  }
  if (function.results.empty()) return status_alone(function, static_cast<std::uint32_t>(status));
  nb::object tuple = status_tuple(function, static_cast<std::uint32_t>(status));
  if (status != 0) return tuple;
  Py_ssize_t index = 0;
  for (const Parameter* output : function.results) {
    replace_item(tuple, ++index, arguments.result(*output));
  }
  return tuple;
}

}  // namespace

PyObject* call(PyObject* self, PyObject* const* arguments, Py_ssize_t count, PyObject* keywords) {
  return guarded([&] {
    Function& function = *plan_of(self);
    Inputs bound;
    PyObject* const* inputs = arguments;
    if (keywords != nullptr || static_cast<std::size_t>(count) != function.input_count) {
      bind(function, arguments, count, keywords, bound);
      inputs = bound.data();
    }
    Words words;
    for (const Parameter& parameter : function.values) {
      const Type& type = *parameter.type;
      PyObject* value = inputs[parameter.input];
      words[parameter.position] =
          Py_TYPE(value) == type.class_object() && type.kind == Type::Kind::handle
              ? type.load(memory_of(value).address)
              : to_word(type, value, {parameter.subject});
    }
    return function.is_plain ? call_plain(function, words) : call_any(function, inputs, words);
  });
}

}  // namespace softcu::python
