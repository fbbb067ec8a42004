/// Opens and closes cuFile's driver safely. Every function may be called from any thread, and all
/// copies of softcu in a process share one count. A plug-in that has opened it stays loaded.
#pragma once

#include <cstddef>
#include <softcu/softcu.hpp>

namespace softcu::cufile {

/// The driver is open while any of these lives. But it is closed as the process starts to exit, so
/// one that is destroyed after that, or in a forked child, makes no call.
class SOFTCU_ABI Driver {
 public:
  Driver();
  ~Driver();
  Driver(Driver&& other) noexcept;
  Driver& operator=(Driver&& other) noexcept;

  /// Whether this one holds the driver open.
  explicit operator bool() const { return is_open_; }

  /// Why it could not be opened.
  const Error& error() const { return error_; }

 private:
  bool is_open_ = false;
  Error error_;
};

/// Keeps the driver open until the process exits. Once it has succeeded, later calls do nothing.
std::optional<Error> initialize();

/// Such as 1150 for 1.15. It does not open the driver.
Result<int> version();

/// Sizes are in KiB.
struct Properties {
  bool is_gds_available = false;  ///< False if all transfers go through host memory
  unsigned major_version = 0;     ///< Of the kernel module nvidia-fs
  unsigned minor_version = 0;
  bool allow_compat_mode = false;
  std::size_t per_buffer_cache_size = 0;

  bool poll_mode = false;
  std::size_t poll_thresh_size = 0;
  std::size_t max_direct_io_size = 0;
  std::size_t max_device_cache_size = 0;
  std::size_t max_pinned_memory_size = 0;
};

/// With all that `set` has changed. The first call opens the driver for a moment, if it is closed.
Result<Properties> properties();

enum class Setting {
  poll_mode,
  poll_thresh_size,
  max_direct_io_size,
  max_device_cache_size,
  max_pinned_memory_size,
};

/// The value holds for every later opening. Gives false if the driver is open and goes on with its
/// old value, as recent releases do.
Result<bool> set(Setting setting, std::size_t value);

}  // namespace softcu::cufile
