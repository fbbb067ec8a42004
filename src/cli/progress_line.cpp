#include "cli/progress_line.hpp"

#include <chrono>
#include <system_error>

#include "base/quoting.hpp"
#include "load/search.hpp"
#include "os/command.hpp"

namespace softcu::cli {
namespace {

constexpr std::chrono::milliseconds first_pause(500);
constexpr std::chrono::milliseconds later_pause(100);

/// Makes text printable on one line, and cuts it to `room` columns. It counts bytes, since no
/// character takes more columns than it has bytes in UTF-8.
std::string fitted(std::string_view text, std::size_t room) {
  std::string line = base::printable(text);
  std::replace_if(
      line.begin(), line.end(), [](char byte) { return byte == '\n' || byte == '\t'; }, ' ');
  const auto is_inside_a_character = [&](std::size_t at) {
    return at < line.size() && (static_cast<unsigned char>(line[at]) & 0xc0U) == 0x80U;
  };
  while (is_inside_a_character(room)) --room;
  return line.substr(0, room);
}

/// Puts `text` in the place of `shown`. It erases with spaces, since a Windows console may not know
/// escape sequences.
void redraw(std::string& shown, std::string_view text) {
  const std::size_t columns = os::stderr_columns();
  if (columns == 0) return;
  const std::size_t room = columns - 1;  // Some terminals wrap once the last column is filled.
  const std::string line = fitted(text, room);
  if (line == shown) return;
  os::write_to_stderr(base::cat("\r", std::string(std::min(shown.size(), room), ' '), "\r", line));
  shown = line;
}

}  // namespace

ProgressLine::ProgressLine(bool is_wanted) {
  // The trace of SOFTCU_DEBUG goes to stderr too, and would run into the line.
  if (!is_wanted || os::stderr_columns() == 0 || os::variable("TERM") == "dumb" ||
      loading::tracing())
    return;
  try {
    drawer_ = std::thread(&ProgressLine::draw_until_finished, this);
  } catch (const std::system_error&) {
    return;  // This user may start no more threads. The work goes on without a line.
  }
  base::set_progress_listener(this);
}

ProgressLine::~ProgressLine() {
  if (!drawer_.joinable()) return;
  base::set_progress_listener(nullptr);
  {
    const std::lock_guard lock(mutex_);
    is_finished_ = true;
  }
  finished_.notify_one();
  drawer_.join();
}

void ProgressLine::on_step(std::string_view step) {
  const std::lock_guard lock(mutex_);
  step_ = step;
}

void ProgressLine::draw_until_finished() {
  const auto start = std::chrono::steady_clock::now();
  std::string shown;
  std::unique_lock lock(mutex_);
  for (auto pause = first_pause; !finished_.wait_for(lock, pause, [&] { return is_finished_; });
       pause = later_pause) {
    const auto seconds = (std::chrono::steady_clock::now() - start) / std::chrono::seconds(1);
    redraw(shown, step_.empty() ? "" : base::cat("[", std::to_string(seconds), " s] ", step_));
  }
  redraw(shown, "");
}

}  // namespace softcu::cli
