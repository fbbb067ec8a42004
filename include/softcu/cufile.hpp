/// @file
/// Opens, closes and configures cuFile's driver, and closes it safely when the process exits.
///
/// Every function may be called from any thread. All copies of softcu in a process share one count
/// of the driver's users. A plug-in that has opened the driver can no longer be unloaded.
#pragma once

#include <cstddef>
#include <softcu/softcu.hpp>

namespace softcu::cufile {

/// Keeps cuFile's driver open for as long as any Driver object lives.
///
/// softcu also closes the driver when the process starts to exit. A Driver that is destroyed after
/// that, or in a forked child, does not call cuFile.
class SOFTCU_ABI Driver {
 public:
  /// Opens the driver, unless it is open already. If that fails, the object converts to false and
  /// error() says why.
  Driver();
  /// Closes the driver if this was its last user.
  ~Driver();
  /// Takes over from `other`, which then no longer keeps the driver open.
  Driver(Driver&& other) noexcept;
  /// Ends this object's own use of the driver, and takes over from `other`.
  Driver& operator=(Driver&& other) noexcept;

  /// True if this object keeps the driver open.
  explicit operator bool() const { return is_open_; }

  /// Returns why the driver could not be opened. The strings are empty if it was opened.
  const Error& error() const { return error_; }

 private:
  bool is_open_ = false;
  Error error_;
};

/// Opens the driver, and keeps it open until the process exits. Once a call has succeeded, later
/// calls do nothing.
/// @return `std::nullopt` on success, and otherwise why the driver could not be opened.
std::optional<Error> initialize();

/// Returns the version of the cuFile library, such as 1150 for 1.15, without opening the driver.
/// Releases before 1.8 cannot report their version, and give an Error.
Result<int> version();

/// The driver's properties. All sizes are in KiB. set() can change those that Setting names.
struct Properties {
  /// Whether GPUDirect Storage is available. If not, all transfers go through host memory.
  bool is_gds_available = false;
  /// The major version of the kernel module nvidia-fs.
  unsigned major_version = 0;
  /// The minor version of the kernel module nvidia-fs.
  unsigned minor_version = 0;
  /// Whether cuFile may fall back to ordinary reads and writes through host memory.
  bool allow_compat_mode = false;
  /// The size of each of cuFile's staging buffers on the GPU.
  std::size_t per_buffer_cache_size = 0;

  /// Whether cuFile polls for the end of a small transfer, instead of sleeping.
  bool poll_mode = false;
  /// The largest transfer for which cuFile polls.
  std::size_t poll_thresh_size = 0;
  /// The largest piece that cuFile transfers in one request.
  std::size_t max_direct_io_size = 0;
  /// The most memory that cuFile's staging buffers may take on each GPU.
  std::size_t max_device_cache_size = 0;
  /// The most memory that cuFile may pin on each GPU.
  std::size_t max_pinned_memory_size = 0;
};

/// Returns the driver's properties, including every value that was given to set(). If the driver is
/// closed, the first call opens it for a moment.
Result<Properties> properties();

/// The properties that set() can change.
enum class Setting {
  poll_mode,               ///< Sets Properties::poll_mode. Any value but 0 means true.
  poll_thresh_size,        ///< Sets Properties::poll_thresh_size.
  max_direct_io_size,      ///< Sets Properties::max_direct_io_size.
  max_device_cache_size,   ///< Sets Properties::max_device_cache_size.
  max_pinned_memory_size,  ///< Sets Properties::max_pinned_memory_size.
};

/// Changes a property. softcu remembers the value, and applies it each time it opens the driver.
/// @param setting The property to change.
/// @param value Its new value. Sizes are in KiB.
/// @return An Error, or a value that says whether the change is in effect. That value is false if
///     the driver is open and keeps the old setting until it is closed, as recent releases do.
Result<bool> set(Setting setting, std::size_t value);

}  // namespace softcu::cufile
