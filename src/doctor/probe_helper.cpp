#include "doctor/probe_helper.hpp"

#include <array>
#include <softcu/jit.hpp>

#include "bind/driver.hpp"
#include "jit/nvrtc.hpp"
#include "os/command.hpp"
#include "os/loader.hpp"

namespace softcu::doctor {
namespace {

using base::cat;
using std::to_string;
using namespace bind::driver;

/// The driver's status; -1 if it lacks the function.
template <class Function, class... Arguments>
int call(const bind::Binding& driver, const Function& function, Arguments... arguments) {
  return static_cast<int>(driver.call(function, arguments...).value_or(bind::status{-1}));
}

void say(std::string_view line) {
  os::write_to_stdout(cat("\n", probe_mark, base::replace_all(line, "\n", " "), "\n"));
}

/// This and the next three functions return "" on success, and otherwise what went wrong.
std::string start_driver(const bind::Binding& driver) {
  int number = 0;
  if (call(driver, cuDriverGetVersion(), &number) == 0) say("cuda " + to_string(number));
  if (const int result = call(driver, cuInit(), 0U)) {
    say("init " + to_string(result));
    return "cuInit failed";
  }
  int count = 0;
  call(driver, cuDeviceGetCount(), &count);
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    int device = 0;
    std::array<char, 256> name{"GPU"};
    call(driver, cuDeviceGet(), &device, ordinal);
    call(driver, cuDeviceGetName(), name.data(), static_cast<int>(name.size() - 1), device);
    say(cat("gpu ", to_string(jit::architecture_of(driver, device)), " ", name.data()));
  }
  return "";
}

std::string launch(const bind::Binding& driver, const std::string& cubin) {
  void* context = nullptr;
  void* module = nullptr;
  void* kernel = nullptr;
  bind::u64 memory = 0;
  void* arguments[] = {&memory};
  int answer = 0;
  std::string problem;
  const auto step = [&](const auto& function, auto... values) {
    const int result = problem.empty() ? call(driver, function, values...) : 0;
    if (result != 0) problem = cat(function.name, " gave error ", to_string(result));
  };
  step(cuInit(), 0U);
  step(cuDevicePrimaryCtxRetain(), &context, 0);
  step(cuCtxSetCurrent(), context);
  step(cuModuleLoadData(), &module, cubin.data());
  step(cuModuleGetFunction(), &kernel, module, "answer");
  step(cuMemAlloc_v2(), &memory, sizeof answer);
  step(cuLaunchKernel(), kernel, 1U, 1U, 1U, 1U, 1U, 1U, 0U, nullptr, +arguments, nullptr);
  step(cuMemcpyDtoH_v2(), &answer, memory, sizeof answer);
  return problem.empty() && answer != 42 ? "the kernel gave a wrong result" : problem;
}

std::string try_kernel(const std::string& architecture) {
  const bool runs = architecture != "none";
  jit::Options options;
  if (runs) options.arch = "sm_" + architecture;
  const auto output =
      jit::compile(R"(extern "C" __global__ void answer(int* result) { *result = 42; })", options);
  if (!output) return output.error().cause;
  if (!runs) return "";
  say("compiled");
  const Result<bind::Binding> driver = bind::open(descriptor);
  return driver ? launch(*driver, output->code) : driver.error().cause;
}

std::string probe(const base::Strings& arguments) {
  Library first;
  for (auto path = arguments.begin() + 2; path != arguments.end(); ++path) {
    say("opening " + *path);
    const os::OpenedLibrary opened = os::open_library(*path);
    if (opened.handle == nullptr) return opened.problem;
    if (first.handle == nullptr) first.handle = opened.handle;
  }
  say("opening");
  if (arguments[0] == "driver") return start_driver(bind::attach(descriptor, first));
  // softcu's search prefers loaded libraries, so the probe uses the files that the parent chose.
  return arguments[0] == "kernel" ? try_kernel(arguments[1]) : "";
}

}  // namespace

int run_probe_helper(const base::Strings& arguments) {
  const std::string problem = arguments.size() < 3 ? "too few arguments" : probe(arguments);
  say(problem.empty() ? "ok" : "failed " + problem);
  return problem.empty() ? 0 : 1;
}

}  // namespace softcu::doctor
