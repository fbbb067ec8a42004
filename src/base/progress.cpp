#include "base/progress.hpp"

namespace softcu::base {
namespace {

thread_local ProgressListener* current_listener = nullptr;

}  // namespace

void set_progress_listener(ProgressListener* listener) { current_listener = listener; }

void report_progress(std::string_view step) {
  if (current_listener != nullptr) current_listener->on_step(step);
}

}  // namespace softcu::base
