// The C functions that the driver calls in place of Python callables. The driver gets only a
// number, the token, as user data, and softcu/_callbacks.py maps that to the callable. So the
// driver never holds a pointer to a Python object.
//
// There are two kinds. The `run` functions take the GIL and call Python on the driver's thread. The
// `post` functions only queue an event, which a Python thread collects with `wait_for_events`.
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "bind/driver.hpp"
#include "bindings/last_error.hpp"
#include "bindings/pointer.hpp"
#include "callback/driver.hpp"
#include "core.hpp"

namespace softcu::python {
namespace {

// Sent in place of a stream's status for a callable that a graph owns: the graph was destroyed, or
// it has run the callable and may run it again.
constexpr int released = -1;
constexpr int replayed = -2;

struct Event {
  Word token;
  int status;
};

/// Never destroyed, since the driver's thread may outlive the interpreter and the statics.
struct Relay {
  std::mutex mutex;
  std::condition_variable has_events;
  std::vector<Event> events;
  std::atomic<bool> is_closed{};
  std::atomic<int> inside_python{};  ///< Driver threads that hold or await the GIL
};

Relay* relay;
PyObject* run_in_python;

/// Queues an event. It never waits for the GIL, or for a thread that may hold the GIL.
void post(void* token, int status) noexcept {
  {
    const std::lock_guard lock(relay->mutex);
    relay->events.push_back({word_of(token), status});
  }
  relay->has_events.notify_one();
}

void post_replay(void* token) { post(token, replayed); }
void post_result(void* /*stream*/, int status, void* token) { post(token, status); }
void post_release(void* token) { post(token, released); }

void run_with_result(void* /*stream*/, int status, void* token) {
  // The count goes up before the check, so either `close` waits for this thread or this thread sees
  // that the relay is closed.
  ++relay->inside_python;
  if (!relay->is_closed) {
    // Give the thread a Python state that it keeps, since making one costs more than a callback.
    if (PyGILState_GetThisThreadState() == nullptr) {
      PyGILState_Ensure();
      PyEval_SaveThread();
    }
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject* result = PyObject_CallFunction(run_in_python, "Ki", word_of(token), status);
    if (result == nullptr) PyErr_WriteUnraisable(nullptr);
    Py_XDECREF(result);
    PyGILState_Release(state);
  }
  --relay->inside_python;
}

void run(void* token) { run_with_result(nullptr, 0, token); }
void run_replay(void* token) { run_with_result(nullptr, replayed, token); }

/// Waits for queued events and returns them. Returns None once the relay is closed and empty.
nb::object wait_for_events() {
  std::vector<Event> events;
  {
    const WithoutGil without_gil;
    std::unique_lock lock(relay->mutex);
    relay->has_events.wait(lock, [] { return !relay->events.empty() || relay->is_closed; });
    events.swap(relay->events);
  }
  nb::list result;
  for (const Event& event : events) result.append(nb::make_tuple(event.token, event.status));
  return events.empty() ? nb::none() : nb::object(result);
}

/// Stops callbacks from entering Python, and waits for those that are inside. A thread that asks
/// for the GIL after finalisation is killed or parked, and a driver thread would never release its
/// locks.
void close(double seconds) {
  const WithoutGil without_gil;
  {
    const std::lock_guard lock(relay->mutex);
    relay->is_closed = true;
  }
  relay->has_events.notify_all();
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  while (relay->inside_python != 0 && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

/// Checks whether the stream is being captured, and then calls `launch(stream, is_captured)`. The
/// GIL stays released across both, since taking it back in between would contend with the driver's
/// thread. Returns whether a graph now owns the token.
template <class Launch>
bool in_stream(Word stream, bool per_thread, Word token, Launch launch) {
  bool has_owner = false;
  const std::optional<Error> error = [&]() -> std::optional<Error> {
    const WithoutGil without_gil;
    void* handle = callback::actual_stream(address_of(stream), per_thread);
    const Result<bool> is_captured =
        callback::give_to_capture(handle, address_of(token), post_release, has_owner);
    return is_captured ? launch(handle, *is_captured) : is_captured.error();
  }();
  if (error) raise_error(*error);
  return has_owner;
}

bool launch_queued(Word stream, bool per_thread, Word token) {
  return in_stream(stream, per_thread, token, [&](void* handle, bool is_captured) {
    return callback::launch(handle, address_of(token), {post_result, post_replay}, is_captured);
  });
}

/// `function` is cuLaunchHostFunc or a variant of it. Those that take no mode ignore that argument.
nb::tuple launch_direct(Word function, nb::handle given_stream, const char* subject,
                        bool per_thread, Word token, nb::handle given_mode, bool is_runtime) {
  const Word stream = to_word(address_type(), given_stream.ptr(), {subject});
  const auto mode =
      static_cast<unsigned>(to_word(address_type(), given_mode.ptr(), {"argument 'syncMode'"}));
  using Launcher = decltype(bind::driver::cuLaunchHostFunc_v2())::Pointer;
  int status = 0;
  const bool is_in_graph =
      in_stream(stream, per_thread, token, [&](void* handle, bool is_captured) {
        const auto launch = [&] {
          return static_cast<int>(bind::invoke(reinterpret_cast<Launcher>(address_of(function)),
                                               handle, is_captured ? run_replay : run,
                                               address_of(token), mode));
        };
        status = is_runtime ? last_error::kept_apart(launch) : launch();
        return std::optional<Error>();
      });
  return nb::make_tuple(status, is_in_graph);
}

}  // namespace

void add_callbacks(nb::module_& module) {
  // A forked child calls this again, since the old relay's mutex may be locked there for ever.
  module.def("start_callbacks", [](nb::handle runner) {
    relay = new Relay;
    run_in_python = runner.inc_ref().ptr();
    return reinterpret_cast<Word>(&run_with_result);
  });
  module.def("close_callbacks", close);
  module.def("wait_for_events", wait_for_events);
  module.def("launch_queued", launch_queued);
  module.def("launch_direct", launch_direct, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg(), nb::arg());
  module.def("status_text",
             [](int status) { return to_text(bind::driver::status_text(bind::status{status})); });
  module.def(
      "to_address",
      [](nb::handle value, const char* subject) {
        return to_word(address_type(), value.ptr(), {subject});
      },
      nb::arg().none(), nb::arg());
  module.def(
      "is_python_callable",
      [](nb::handle value) {
        Word address = 0;
        return PyCallable_Check(value.ptr()) != 0 && (PyObject_CheckBuffer(value.ptr()) == 0 ||
                                                      !read_ctypes_pointer(value.ptr(), address));
      },
      nb::arg().none());
}

}  // namespace softcu::python
