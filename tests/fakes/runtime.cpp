// A CUDA runtime that logs its calls. It is compiled with each release's real headers.
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "fakes/echo.hpp"

namespace {

std::mutex log_mutex;
std::string& calls = *new std::string;
std::string& structs = *new std::string;
thread_local cudaError_t planned_result;
thread_local cudaError_t last_error;
std::atomic<bool> is_ready;
bool is_torn_down;

/// Like the real runtime, the fake is initialised when it is loaded and torn down by an exit
/// handler.
struct Lifetime {
  Lifetime() {
    if (const char* signal = std::getenv("FAKE_LOADING_SIGNAL")) {
      static_cast<void>(::write(std::atoi(signal), "", 1));
      ::usleep(300'000);
    }
    // The dynamic loader's lock orders this before other threads' calls, but ThreadSanitizer cannot
    // see that lock.
    const std::lock_guard lock(log_mutex);
    is_ready = true;
  }
  ~Lifetime() { is_torn_down = true; }
} lifetime;

const char* take(std::string& log) {
  static std::string& taken = *new std::string;
  const std::lock_guard lock(log_mutex);
  taken = std::exchange(log, "");
  return taken.c_str();
}

std::string name_in(void** handle) { return static_cast<const char*>(handle[1]); }

}  // namespace

void fakes::log_call(const std::string& text) {
  const std::lock_guard lock(log_mutex);
  calls += (calls.empty() ? "" : "; ") + text;
}

void fakes::log_struct(const std::string& description) { structs += description; }

cudaError_t fakes::next_result() {
  const cudaError_t result = is_torn_down ? cudaErrorCudartUnloading
                             : is_ready   ? std::exchange(planned_result, cudaSuccess)
                                          : cudaErrorInitializationError;
  if (result != cudaSuccess) last_error = result;
  return result;
}

extern "C" {

const char* fake_take_calls() { return take(calls); }
const char* fake_take_structs() { return take(structs); }
void fake_fail_next(cudaError_t result) { planned_result = result; }

// Tests pass a name in place of the fat binary. The name can be recovered only from a handle that
// this function returned.
void** __cudaRegisterFatBinary(void* name) {
  void** handle = new void* [2] { nullptr, name };
  fakes::log_call("open " + name_in(handle));
  return handle;
}

void __cudaRegisterFunction(void** handle, const char* /*host*/, char* /*device*/, const char* name,
                            int limit, void* /*tid*/, void* /*bid*/, void* /*block*/,
                            void* /*grid*/, int* last) {
  fakes::log_call("function " + name_in(handle) + " " + name + " " + std::to_string(limit) + " " +
                  fakes::show(last));
}

void __cudaRegisterFatBinaryEnd(void** handle) { fakes::log_call("end " + name_in(handle)); }

char __cudaInitModule(void** handle) {
  fakes::log_call("init " + name_in(handle));
  return 1;
}

void __cudaUnregisterFatBinary(void** handle) {
  fakes::log_call("close " + name_in(handle));
  delete[] handle;
}
}

cudaError_t cudaGetLastError() {
  return is_torn_down ? cudaErrorCudartUnloading : std::exchange(last_error, cudaSuccess);
}

cudaError_t cudaPeekAtLastError() { return last_error; }

cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = CUDART_VERSION;
  return fakes::next_result();
}

/// An attribute's value is its number plus 1000. Before 12.9 the fake knows no attribute from 130
/// on, like an old driver.
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  if (CUDART_VERSION < 12090 && static_cast<int>(attribute) >= 130)
    return last_error = cudaErrorInvalidValue;
  *value = 1000 + attribute;
  return cudaSuccess;
}

ECHO(cudaFree)
ECHO(cudaDeviceSynchronize)
ECHO(cudaGetDeviceProperties)
ECHO(cudaChooseDevice)
ECHO(cudaPointerGetAttributes)
ECHO(cudaCreateSurfaceObject)
ECHO(cudaCreateTextureObject)
ECHO(cudaGetSurfaceObjectResourceDesc)
ECHO(cudaGetTextureObjectResourceDesc)
ECHO(cudaGetTextureObjectResourceViewDesc)
ECHO(cudaImportExternalMemory)
ECHO(cudaImportExternalSemaphore)
ECHO(cudaExternalMemoryGetMappedBuffer)
ECHO(cudaExternalMemoryGetMappedMipmappedArray)
ECHO(cudaMemAdvise)
ECHO(cudaGraphInstantiate)
ECHO(cudaGraphInstantiateWithFlags)
ECHO(cudaGraphAddDependencies)
ECHO(cudaGraphRemoveDependencies)
ECHO(cudaGraphGetEdges)
ECHO(cudaGraphNodeGetDependencies)
ECHO(cudaGraphNodeGetDependentNodes)

#if CUDART_VERSION >= 12020
ECHO(cudaGraphAddNode)
#endif

#if CUDART_VERSION == 12090
ECHO(cudaMemAdvise_v2)
ECHO(cudaGraphAddNode_v2)
ECHO(cudaGraphAddDependencies_v2)
ECHO(cudaGraphRemoveDependencies_v2)
ECHO(cudaGraphGetEdges_v2)
ECHO(cudaGraphNodeGetDependencies_v2)
ECHO(cudaGraphNodeGetDependentNodes_v2)
#endif
