// Lets slow code say what it is doing, without knowing whether anybody shows that.
//
// Only the softcu command installs a listener. In a program that embeds softcu there is none, so
// the library prints nothing.
#pragma once

#include <string_view>

namespace softcu::base {

class ProgressListener {
 public:
  virtual void on_step(std::string_view step) = 0;

 protected:
  ~ProgressListener() = default;
};

/// The listener hears only the calling thread. Null removes it.
void set_progress_listener(ProgressListener* listener);

/// Names the work that starts now, such as "probing cublas"; "" means that there is none to show.
void report_progress(std::string_view step);

}  // namespace softcu::base
