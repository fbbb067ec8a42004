// The function behind <softcu/callback.hpp>.
#include <exception>
#include <softcu/callback.hpp>

#include "callback/driver.hpp"
#include "load/loader.hpp"
#include "os/environment.hpp"
#include "os/lifetime.hpp"

namespace softcu::callback::detail {
namespace {

void report(std::string_view what, std::string_view why) noexcept {
  try {
    const Error error{base::cat("a host callback ", what, why), ""};
    loading::remember(error);
    os::write_to_stderr(base::cat("softcu: ", error.message(), "\n"));
  } catch (const std::exception&) {
    os::write_to_stderr("softcu: a host callback failed\n");
  }
}

void replay(void* task) noexcept {
  try {
    static_cast<Task*>(task)->run();
  } catch (const std::exception& error) {
    report("threw: ", error.what());
  } catch (...) {
    report("threw", " something that is no std::exception");
  }
}

void release(void* task) noexcept { delete static_cast<Task*>(task); }

/// If the stream has failed, the task is only destroyed. The program learns of the failure from its
/// next CUDA call.
void run_once(void* /*stream*/, int status, void* task) noexcept {
  if (status == 0) replay(task);
  release(task);
}

}  // namespace

std::optional<Error> enqueue(void* stream, bool per_thread, std::unique_ptr<Task> task) {
  struct Handover {
    std::unique_ptr<Task>& task;
    bool has_owner = false;

    ~Handover() {
      if (has_owner) static_cast<void>(task.release());
    }
  } handover{task};
  os::keep_own_code();
  stream = actual_stream(stream, per_thread);
  const Result<bool> is_captured = give_to_capture(stream, task.get(), release, handover.has_owner);
  std::optional<Error> error = is_captured
                                   ? launch(stream, task.get(), {run_once, replay}, *is_captured)
                                   : is_captured.error();
  handover.has_owner |= !error;
  if (error) loading::remember(*error);
  return error;
}

}  // namespace softcu::callback::detail
