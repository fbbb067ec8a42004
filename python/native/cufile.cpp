// What softcu.cufile_driver needs of <softcu/cufile.hpp>.
#include <softcu/cufile.hpp>

#include "core.hpp"
#include "cufile/library.hpp"
#include "load/known_hangs.hpp"

namespace softcu::python {

void add_cufile(nb::module_& module) {
  using cufile::Driver;
  nb::class_<Driver>(module, "CufileDriver").def("close", [](Driver& driver) {
    Driver taken(std::move(driver));
    const WithoutGil without_gil;
    const Driver closed(std::move(taken));
  });
  module.def("cufile_open", [] {
    Driver driver = searching([] { return Driver(); });
    if (!driver) raise_error(driver.error());
    return driver;
  });
  module.def("cufile_version", [] {
    const bool can_tell =
        or_raise(searching(cufile::load_functions)).get_version.address != nullptr;
    return can_tell ? or_raise(searching(cufile::version)) : 0;
  });
  module.def("cufile_set", [](int setting, std::size_t value) {
    return or_raise(
        searching([&] { return cufile::set(static_cast<cufile::Setting>(setting), value); }));
  });
  module.def("cufile_properties", [] {
    const cufile::Properties properties = or_raise(searching(cufile::properties));
    nb::dict result;
    result["is_gds_available"] = properties.is_gds_available;
    result["major_version"] = properties.major_version;
    result["minor_version"] = properties.minor_version;
    result["allow_compat_mode"] = properties.allow_compat_mode;
    result["per_buffer_cache_size"] = properties.per_buffer_cache_size;
    result["poll_mode"] = properties.poll_mode;
    result["poll_thresh_size"] = properties.poll_thresh_size;
    result["max_direct_io_size"] = properties.max_direct_io_size;
    result["max_device_cache_size"] = properties.max_device_cache_size;
    result["max_pinned_memory_size"] = properties.max_pinned_memory_size;
    return result;
  });
  module.def("check_for_hang", [](const Library& library) {
    if (const std::optional<Error> hang = loading::known_hang(library)) raise_error(*hang);
  });
}

}  // namespace softcu::python
