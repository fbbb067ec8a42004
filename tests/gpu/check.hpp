#pragma once

#include <cstdio>
#include <cstdlib>

inline void check_status(int status, const char* call) {
  if (status == 0) return;
  std::fprintf(stderr, "%s failed with %d\n", call, status);
  std::_Exit(1);
}

#define CHECK(call) check_status(static_cast<int>(call), #call)
