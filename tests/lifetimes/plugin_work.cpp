// Part of a plug-in. It leaves the driver and the process holding pointers into the plug-in's code.
#include <unistd.h>

#include <cstdio>
#include <softcu/callback.hpp>
#include <softcu/cufile.hpp>

extern "C" int plugin_start_work(void* stream) {
  const auto work = [] {
    ::usleep(100'000);
    std::printf("ran ");
  };
  return softcu::cufile::initialize() || softcu::callback::enqueue(stream, work) ? 1 : 0;
}
