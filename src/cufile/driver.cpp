// The functions of <softcu/cufile.hpp>.
#include <softcu/cufile.hpp>

#include "cufile/state.hpp"
#include "load/loader.hpp"
#include "os/lifetime.hpp"

namespace softcu::cufile {
namespace {

constexpr std::uint32_t poll_mode_flag = 1U << api::value_of("CU_FILE_USE_POLL_MODE");
constexpr std::uint32_t compat_mode_flag = 1U << api::value_of("CU_FILE_ALLOW_COMPAT_MODE");
constexpr std::size_t setting_count = static_cast<std::size_t>(Setting::max_pinned_memory_size) + 1;

using Values = std::array<std::size_t, setting_count>;

Error remembered(Error error) {
  loading::remember(error);
  return error;
}

/// An unsigned field of CUfileDrvProps_t.
struct Property {
  constexpr explicit Property(std::string_view path)
      : Property(api::layout_of("CUfileDrvProps").field(path)) {}
  constexpr explicit Property(bind::Field field) : offset(field.offset), size(field.size) {}

  std::size_t in(const RawProperties& raw) const {
    std::size_t value = 0;
    std::memcpy(&value, &raw.bytes[offset], size);
    return value;
  }

  std::size_t offset;
  std::size_t size;
};

constexpr Property major_version("nvfs.major_version");
constexpr Property minor_version("nvfs.minor_version");
constexpr Property control_flags("nvfs.dcontrolflags");
constexpr Property poll_threshold("nvfs.poll_thresh_size");
constexpr Property direct_io_size("nvfs.max_direct_io_size");
constexpr Property device_cache_size("max_device_cache_size");
constexpr Property buffer_cache_size("per_buffer_cache_size");
constexpr Property pinned_memory_size("max_device_pinned_mem_size");

Values values_in(const RawProperties& raw) {
  return {control_flags.in(raw)&poll_mode_flag, poll_threshold.in(raw), direct_io_size.in(raw),
          device_cache_size.in(raw), pinned_memory_size.in(raw)};
}

Values wanted_values(const Locked& state) {
  Values values = values_in(state->properties);
  for (std::size_t index = 0; index < setting_count; ++index) {
    if (state->settings[index].is_set) values[index] = state->settings[index].number;
  }
  return values;
}

std::optional<Error> pass_on(const Functions& cufile, std::size_t index, const Values& values) {
  switch (static_cast<Setting>(index)) {
    case Setting::max_direct_io_size:
      return cufile.call(cufile.set_max_direct_io_size, values[index]);
    case Setting::max_device_cache_size:
      return cufile.call(cufile.set_max_device_cache_size, values[index]);
    case Setting::max_pinned_memory_size:
      return cufile.call(cufile.set_max_pinned_memory_size, values[index]);
    default:
      return cufile.call(cufile.set_poll_mode, values[0] != 0, values[1]);
  }
}

void close(const Locked& state) {
  if (state->opened_by.exchange(0) != 0 && state->close != nullptr) state->close();
}

void close_at_exit() {
  if (shared_state().is_exiting.exchange(true)) return;
  if (const Locked state; !state.refusal()) close(state);
}

std::optional<Error> add_user(const Functions& cufile, const Locked& state) {
  if (state.refusal()) return state.refusal();
  if (std::optional<Error> error = exit_refusal()) return error;
  if (state->users == 0) {
    // cuFile reads its settings when it opens and forgets them when it closes, so repeat them
    // before each opening.
    for (std::size_t index = 0; index < setting_count; ++index) {
      if (state->settings[index].is_set) pass_on(cufile, index, wanted_values(state));
    }
    if (std::optional<Error> error = cufile.call(cufile.open)) return error;
    state->close =
        cufile.close.address != nullptr ? cufile.close.address : cufile.close_for_all_users.address;
    state->opened_by = os::process_id();
  }
  ++state->users;
  return std::nullopt;
}

void drop_user(const Locked& state) {
  if (--state->users == 0) close(state);
}

std::optional<Error> open(bool until_exit) {
  const Result<Functions> cufile = load_for_opening();
  if (!cufile) return remembered(cufile.error());
  {
    const Locked state;
    const bool is_done = until_exit && !state.refusal() && state->is_initialized;
    if (auto error = is_done ? std::nullopt : add_user(*cufile, state)) return remembered(*error);
    if (until_exit) state->is_initialized = true;
  }
  // Exit handlers run in reverse order. Registering this one after the opening makes it run before
  // those that cuFile has registered.
  os::call_early_in_exit(close_at_exit);
  return std::nullopt;
}

/// Updates `state->properties`. If cuFile's driver is closed, this opens it briefly, unless the
/// properties have been read before.
std::optional<Error> read_properties(const Functions& cufile, const Locked& state) {
  if (state.refusal()) return state.refusal();
  if (state->users == 0 && state->has_properties) return std::nullopt;
  if (std::optional<Error> error = add_user(cufile, state)) return error;
  RawProperties raw{};
  std::optional<Error> error = cufile.call(cufile.get_properties, &raw);
  drop_user(state);
  if (error) return error;
  state->properties = raw;
  state->has_properties = true;
  return std::nullopt;
}

}  // namespace

Driver::Driver() {
  std::optional<Error> error = open(false);
  is_open_ = !error;
  if (error) error_ = std::move(*error);
}

Driver::~Driver() {
  if (!is_open_ || shared_state().is_exiting) return;
  if (const Locked state; !state.refusal()) drop_user(state);
}

Driver::Driver(Driver&& other) noexcept
    : is_open_(std::exchange(other.is_open_, false)), error_(std::move(other.error_)) {}

Driver& Driver::operator=(Driver&& other) noexcept {
  Driver taken(std::move(other));
  std::swap(is_open_, taken.is_open_);
  std::swap(error_, taken.error_);
  return *this;
}

std::optional<Error> initialize() { return open(true); }

Result<int> version() {
  const Result<Functions> cufile = load_functions();
  int number = 0;
  const auto error = cufile ? cufile->call(cufile->get_version, &number) : cufile.error();
  if (error) return remembered(*error);
  return number;
}

Result<Properties> properties() {
  const Result<Functions> cufile = load_for_opening();
  if (!cufile) return remembered(cufile.error());
  const Locked state;
  if (const auto error = read_properties(*cufile, state)) return remembered(*error);
  const RawProperties& raw = state->properties;
  const Values values = wanted_values(state);
  return Properties{major_version.in(raw) != 0 || minor_version.in(raw) != 0,
                    static_cast<unsigned>(major_version.in(raw)),
                    static_cast<unsigned>(minor_version.in(raw)),
                    (control_flags.in(raw)&compat_mode_flag) != 0,
                    buffer_cache_size.in(raw),
                    values[0] != 0,
                    values[1],
                    values[2],
                    values[3],
                    values[4]};
}

Result<bool> set(Setting setting, std::size_t value) {
  const auto index = static_cast<std::size_t>(setting);
  if (index >= setting_count) return remembered({"cuFile has no such setting", ""});
  const Result<Functions> cufile = load_for_opening();
  if (!cufile) return remembered(cufile.error());
  const Locked state;
  if (const auto error = read_properties(*cufile, state)) return remembered(*error);
  Values values = wanted_values(state);
  values[index] = setting == Setting::poll_mode ? std::size_t{value != 0} : value;
  if (const auto error = pass_on(*cufile, index, values)) return remembered(*error);
  state->settings[index] = {true, values[index]};
  if (state->users == 0) return true;
  return !read_properties(*cufile, state) && values_in(state->properties)[index] == values[index];
}

}  // namespace softcu::cufile
