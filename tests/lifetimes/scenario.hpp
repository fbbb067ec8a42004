// The program `lifetimes NAME` runs one scenario, on the fakes or on a real GPU, and prints what it
// saw.
#pragma once

#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>

#define REQUIRE(condition) require(static_cast<bool>(condition), #condition, __LINE__)
#define CHECK(call) require((call) == 0, #call, __LINE__)

void require(bool holds, const char* text, int line);

/// Registers a scenario under its name. `argument` is the program's second argument, or "".
struct Scenario {
  Scenario(const char* name, void (*run)(const std::string& argument));
};

#define SCENARIO(name)                           \
  void name(const std::string& argument);        \
  const Scenario scenario_##name(#name, (name)); \
  void name([[maybe_unused]] const std::string& argument)

/// Starts CUDA, and gives a new stream.
CUstream start_cuda();

/// Runs `work` in `count` threads that start at the same moment, and waits for them.
void in_threads(int count, const std::function<void(int index)>& work);

/// Requires that a forked child gets through `work` and its exit handlers.
void in_child(const std::function<void()>& work);

/// Waits up to 20 s for something that another thread does.
bool eventually(const std::function<bool()>& holds);
