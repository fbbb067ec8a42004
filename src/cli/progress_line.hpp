// The one line on a terminal that shows what a slow command is doing.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "base/progress.hpp"

namespace softcu::cli {

/// While it lives, it shows on stderr what this thread passes to base::report_progress, with the
/// seconds so far. Its destructor erases the line, so print nothing and start no program that
/// shares the terminal until then.
///
/// It shows nothing unless stderr is a terminal, and nothing in the first half second, so quick
/// work leaves the terminal untouched. A thread of its own draws the line, because one step, such
/// as a compilation, may take all the time.
class ProgressLine final : base::ProgressListener {
 public:
  explicit ProgressLine(bool is_wanted);
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

 private:
  void on_step(std::string_view step) override;
  void draw_until_finished();

  std::mutex mutex_;
  std::condition_variable finished_;
  bool is_finished_ = false;
  std::string step_;
  std::thread drawer_;
};

/// Gives the result of `work()`, which starts with `step`. The line is gone when this returns.
template <class Work>
auto with_progress(bool is_wanted, std::string_view step, Work work) {
  const ProgressLine line(is_wanted);
  base::report_progress(step);
  return work();
}

}  // namespace softcu::cli
