#include "callback/driver.hpp"

#include <atomic>

#include "base/text.hpp"
#include "bind/driver.hpp"

namespace softcu::callback {
namespace {

namespace driver = bind::driver;

/// A driver function whose address is looked up once, since a lookup costs more than the call.
/// These objects are constant-initialised, so they work before main.
template <class Signature>
class Import {
 public:
  explicit constexpr Import(bind::Function<Signature> function) : function_(function) {}

  template <class... Arguments>
  std::optional<Error> operator()(Arguments... arguments) {
    if (address_ == nullptr) {
      const Result<bind::Binding> binding = bind::open(driver::descriptor);
      if (!binding) return binding.error();
      address_ = binding->find(function_);
      if (address_ == nullptr) return binding->error_for(function_);
    }
    const bind::status status = bind::invoke(address_.load(), arguments...);
    if (status == bind::status::success) return std::nullopt;
    return Error{base::cat(function_.name, " gave ", driver::status_text(status)), ""};
  }

 private:
  bind::Function<Signature> function_;
  std::atomic<Signature*> address_{};
};

Import get_capture_info(driver::cuStreamGetCaptureInfo_v2());
Import create_user_object(driver::cuUserObjectCreate());
Import release_user_object(driver::cuUserObjectRelease());
Import retain_in_graph(driver::cuGraphRetainUserObject());
Import launch_host_function(driver::cuLaunchHostFunc());
Import add_stream_callback(driver::cuStreamAddCallback());

}  // namespace

void* actual_stream(void* stream, bool per_thread) {
  constexpr std::uintptr_t per_thread_stream = driver::value_of("CU_STREAM_PER_THREAD");
  // NOLINTNEXTLINE(performance-no-int-to-ptr): CUDA defines the handle so.
  return stream == nullptr && per_thread ? reinterpret_cast<void*>(per_thread_stream) : stream;
}

Result<bool> give_to_capture(void* stream, void* data, HostFunction release, bool& has_owner) {
  constexpr int capture_is_active = driver::value_of("CU_STREAM_CAPTURE_STATUS_ACTIVE");
  constexpr unsigned no_destructor_sync = driver::value_of("CU_USER_OBJECT_NO_DESTRUCTOR_SYNC");
  constexpr unsigned move_reference = driver::value_of("CU_GRAPH_USER_OBJECT_MOVE");
  int capture = 0;
  void* graph = nullptr;
  // If this query fails, the enqueueing will fail too, and report the error better.
  if (get_capture_info(stream, &capture, nullptr, &graph, nullptr, nullptr) ||
      capture != capture_is_active) {
    return false;
  }
  void* object = nullptr;
  if (auto error = create_user_object(&object, data, release, 1U, no_destructor_sync))
    return *error;
  has_owner = true;
  if (auto error = retain_in_graph(graph, object, 1U, move_reference)) {
    release_user_object(object, 1U);
    return *error;
  }
  return true;
}

std::optional<Error> launch(void* stream, void* data, const Runners& runners, bool is_captured) {
  if (is_captured) return launch_host_function(stream, runners.replay, data);
  // Use cuStreamAddCallback, because cuLaunchHostFunc's function is never called after a failure in
  // the stream, and its data would leak.
  return add_stream_callback(stream, runners.once, data, 0U);
}

}  // namespace softcu::callback
