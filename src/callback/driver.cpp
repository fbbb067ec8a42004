#include "callback/driver.hpp"

#include <atomic>
#include <cstdint>

#include "base/text.hpp"
#include "load/call.hpp"

namespace softcu::callback {
namespace {

using base::cat;

/// Constant-initialised, and looked up once, since a lookup costs more than the call.
struct Function {
  const char* name;
  std::atomic<void*> address{};

  /// The arguments must have the function's exact types.
  template <class... Arguments>
  std::optional<Error> operator()(Arguments... arguments) {
    if (address == nullptr) {
      const Result<Library> driver = load("cuda");
      if (!driver) return driver.error();
      void* found = driver->symbol(name);
      if (found == nullptr) return Error{cat(name, " is not in the driver"), "update the driver"};
      address = found;
    }
    const int status = reinterpret_cast<int (*)(Arguments...)>(address.load())(arguments...);
    if (status == 0) return std::nullopt;
    return Error{cat(name, " gave ", status_text(status)), ""};
  }
};

Function get_capture_info{"cuStreamGetCaptureInfo_v2"};
Function create_user_object{"cuUserObjectCreate"};
Function release_user_object{"cuUserObjectRelease"};
Function retain_in_graph{"cuGraphRetainUserObject"};
Function launch_host_function{"cuLaunchHostFunc"};
Function add_stream_callback{"cuStreamAddCallback"};

}  // namespace

std::string status_text(int status) {
  const char* name = nullptr;
  if (const Result<Library> driver = load("cuda"))
    loading::call(*driver, "cuGetErrorName", status, &name);
  return cat(name != nullptr ? name : "an error", " (", std::to_string(status), ")");
}

void* actual_stream(void* stream, bool per_thread) {
  constexpr std::uintptr_t per_thread_stream = 2;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): CUDA defines the handle so.
  return stream == nullptr && per_thread ? reinterpret_cast<void*>(per_thread_stream) : stream;
}

Result<bool> give_to_capture(void* stream, void* data, HostFunction release, bool& has_owner) {
  constexpr int capture_is_active = 1;
  constexpr unsigned no_destructor_sync = 1;
  constexpr unsigned move_reference = 1;
  void* const unwanted = nullptr;
  int capture = 0;
  void* graph = nullptr;
  // Whatever makes this fail makes the enqueueing fail too, which reports it better.
  if (get_capture_info(stream, &capture, unwanted, &graph, unwanted, unwanted) ||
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
  // A host function would never be called after a failure in the stream, and its data would leak.
  return add_stream_callback(stream, runners.once, data, 0U);
}

}  // namespace softcu::callback
