#include <cufile.h>
#include <fcntl.h>
#include <unistd.h>

#include <fstream>
#include <iterator>
#include <softcu/callback.hpp>
#include <softcu/cufile.hpp>
#include <thread>

#include "lifetimes/scenario.hpp"

namespace {

namespace cufile = softcu::cufile;
using cufile::Setting;

bool read_matches(const std::string& path) {
  std::ifstream input(path, std::ios::binary);
  const std::string expected{std::istreambuf_iterator<char>(input), {}};
  std::string copy(expected.size(), '\0');
  CUdeviceptr memory = 0;
  CUfileHandle_t handle = nullptr;
  CUfileDescr_t description{};
  description.type = CU_FILE_HANDLE_TYPE_OPAQUE_FD;
  description.handle.fd = ::open(path.c_str(), O_RDONLY);
  CHECK(cuMemAlloc(&memory, copy.size()));
  const int status = cuFileHandleRegister(&handle, &description).err;
  if (status != 0) std::fprintf(stderr, "registering gave %d\n", status);
  CHECK(status);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): cuFile takes device memory as a pointer.
  const ssize_t count = cuFileRead(handle, reinterpret_cast<void*>(memory), copy.size(), 0, 0);
  CHECK(cuMemcpyDtoH(copy.data(), memory, copy.size()));
  cuFileHandleDeregister(handle);
  CHECK(cuMemFree(memory));
  return count > 0 && copy == expected;
}

SCENARIO(cufile_reads) {
  start_cuda();
  const cufile::Driver driver;
  REQUIRE(driver);
  std::puts(read_matches(argument) ? "equal" : "different");
}

SCENARIO(guards_are_counted) {
  {
    cufile::Driver outer;
    { const cufile::Driver inner; }
    const cufile::Driver moved(std::move(outer));
    outer = cufile::Driver();
    std::printf("end ");
  }
  for (int round = 0; round < 3; ++round) REQUIRE(!cufile::initialize());
  { const cufile::Driver later; }
  std::printf("exit ");
}

SCENARIO(guards_in_many_threads) {
  in_threads(64, [](int index) {
    const cufile::Driver driver;
    REQUIRE(driver && cufile::properties());
    if (index == 63) REQUIRE(!cufile::initialize());
  });
  std::puts("done");
}

SCENARIO(opening_fails) {
  const cufile::Driver driver;
  REQUIRE(!driver && cufile::initialize() && !cufile::properties());
  REQUIRE(!cufile::set(Setting::poll_mode, 1));
  REQUIRE(softcu::last_error() == driver.error().message());
  std::puts(driver.error().cause.c_str());
}

SCENARIO(relinked_open_fails) {
  REQUIRE(cuFileDriverOpen().err == CU_FILE_DRIVER_NOT_INITIALIZED);
  std::puts(softcu::last_error().c_str());
}

SCENARIO(version) {
  const softcu::Result<int> number = cufile::version();
  std::puts((number ? std::to_string(*number) : number.error().cause).c_str());
}

SCENARIO(settings) {
  const auto show = [](const char* when) {
    CUfileDrvProps_t real{};
    const cufile::Driver driver;
    CHECK(cuFileDriverGetProperties(&real).err);
    const cufile::Properties told = *cufile::properties();
    REQUIRE(told.per_buffer_cache_size == real.per_buffer_cache_size);
    REQUIRE(told.max_pinned_memory_size == real.max_device_pinned_mem_size);
    std::printf("%s: %d/%u %zu/%zu %zu/%u\n", when, static_cast<int>(told.poll_mode),
                real.nvfs.dcontrolflags & 1U, told.poll_thresh_size, real.nvfs.poll_thresh_size,
                told.max_device_cache_size, real.max_device_cache_size);
  };
  show("first");
  REQUIRE(*cufile::set(Setting::poll_mode, 1) && *cufile::set(Setting::poll_thresh_size, 8));
  REQUIRE(*cufile::set(Setting::max_device_cache_size, 65536));
  REQUIRE(*cufile::set(Setting::max_pinned_memory_size, 1 << 20));
  REQUIRE(!cufile::set(Setting::poll_thresh_size, 7));
  show("set");
  {
    const cufile::Driver driver;
    show(*cufile::set(Setting::poll_thresh_size, 16) ? "taken" : "waiting");
  }
  show("reopened");
}

/// The ways to reach exit with the driver open and callbacks pending.
SCENARIO(exit_while_busy) {
  const std::string way = argument.substr(0, argument.find(':'));
  CUstream stream = start_cuda();
  if (way == "static") {
    static const cufile::Driver driver;
    REQUIRE(driver);
  } else if (way == "thread") {
    std::thread([] { REQUIRE(!cufile::initialize()); }).join();
  } else if (way == "initialize") {
    REQUIRE(!cufile::initialize());
  }
  const cufile::Driver scoped;
  REQUIRE(read_matches(argument.substr(way.size() + 1)));
  for (int index = 0; index < 50; ++index) {
    REQUIRE(!softcu::callback::enqueue(stream, [] { ::usleep(1000); }));
  }
  std::printf("exit ");
  if (way == "exit") std::exit(0);
}

SCENARIO(nothing_is_called_during_exit) {
  struct Late {
    cufile::Driver driver;

    ~Late() { std::printf("%s ", cufile::Driver().error().cause.c_str()); }
  };
  static const Late late;
  std::printf("exit ");
}

SCENARIO(fork_with_the_driver_open) {
  std::optional<cufile::Driver> driver(std::in_place);
  in_child([&] {
    std::printf("%s ", cufile::Driver().error().cause.c_str());
    driver.reset();
  });
}

}  // namespace
