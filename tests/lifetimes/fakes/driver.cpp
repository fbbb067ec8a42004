// A driver with one queue for all streams. As the real one does, it calls back from a thread of its
// own, under a lock that other calls need. Any call after its teardown aborts.
#include <cuda.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

using Work = std::function<void()>;
using Owned = std::shared_ptr<void>;

struct CUuserObject_st {
  Owned data;
};

struct CUgraph_st {
  std::vector<Work> nodes;
  std::vector<Owned> objects;
};

struct CUgraphExec_st : CUgraph_st {};

struct CUstream_st {
  CUgraph capture = nullptr;
};

namespace {

struct Device {
  std::mutex callback_lock;
  std::mutex queue_lock;
  std::condition_variable changed;
  std::deque<Work> queue;
  std::atomic<CUresult> sticky_error{CUDA_SUCCESS};
  CUstream_st stream;
};

Device* const device = new Device;
// The dynamic loader's lock orders the line above before any call, but ThreadSanitizer cannot see
// that lock. This atomic gives it the same ordering.
std::atomic<bool> is_built;
[[maybe_unused]] const bool was_built = is_built.exchange(true);
std::once_flag started;
std::atomic<bool> is_started;
std::atomic<bool> is_torn_down;

void work() {
  is_started = true;
  std::unique_lock waiting(device->queue_lock);
  for (;;) {
    device->changed.wait(waiting, [] { return !device->queue.empty(); });
    Work next = std::move(device->queue.front());
    waiting.unlock();
    {
      const std::lock_guard lock(device->callback_lock);
      std::exchange(next, nullptr)();
    }
    waiting.lock();
    device->queue.pop_front();
    device->changed.notify_all();
  }
}

/// The driver's thread keeps running for a moment, so callbacks also arrive after everything else
/// has been destroyed.
void tear_down() {
  is_torn_down = true;
  ::usleep(20'000);
}

CUresult check() {
  if (is_torn_down) std::abort();
  return is_started ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED;
}

bool is_default(CUstream stream) { return stream == nullptr || stream == CU_STREAM_PER_THREAD; }

CUresult submit(CUstream stream, Work next) {
  if (const CUresult result = check()) return result;
  if (!is_default(stream) && stream != &device->stream) return CUDA_ERROR_INVALID_HANDLE;
  if (!is_default(stream) && stream->capture != nullptr) {
    stream->capture->nodes.push_back(std::move(next));
    return CUDA_SUCCESS;
  }
  const std::lock_guard lock(device->queue_lock);
  device->queue.push_back(std::move(next));
  device->changed.notify_all();
  return CUDA_SUCCESS;
}

/// Destroys the object later, on the driver's thread.
template <class Object>
CUresult destroy(Object* object) {
  return submit(nullptr, [object] { delete object; });
}

}  // namespace

// NOLINTBEGIN(misc-unused-parameters,readability-identifier-naming): they have NVIDIA's prototypes.
CUresult cuInit(unsigned) {
  if (!is_built) std::abort();
  std::call_once(started, [] {
    std::thread(work).detach();
    // A fork while a thread starts can leave AddressSanitizer's allocator locked in the child.
    while (!is_started) std::this_thread::yield();
    std::atexit(tear_down);
  });
  return check();
}

CUresult cuDriverGetVersion(int* version) {
  *version = 13000;
  check();
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext*, CUdevice) { return check(); }
CUresult cuCtxSetCurrent(CUcontext) { return check(); }
CUresult cuModuleLoadData(CUmodule*, const void*) { return check(); }
CUresult cuModuleGetFunction(CUfunction*, CUmodule, const char*) { return check(); }

/// Every kernel traps.
CUresult cuLaunchKernel(CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                        unsigned, CUstream stream, void**, void**) {
  return submit(stream, [] { device->sticky_error = CUDA_ERROR_LAUNCH_FAILED; });
}

CUresult cuStreamCreate(CUstream* stream, unsigned) {
  *stream = &device->stream;
  return check();
}

CUresult cuStreamSynchronize(CUstream) {
  if (const CUresult result = check()) return result;
  std::unique_lock waiting(device->queue_lock);
  device->changed.wait(waiting, [] { return device->queue.empty(); });
  return device->sticky_error;
}

CUresult cuMemAlloc(CUdeviceptr* pointer, size_t size) {
  *pointer = reinterpret_cast<CUdeviceptr>(std::malloc(size));
  return check();
}

// NOLINTBEGIN(performance-no-int-to-ptr): device memory is host memory here.
CUresult cuMemFree(CUdeviceptr pointer) {
  const CUresult result = cuStreamSynchronize(nullptr);
  const std::lock_guard lock(device->callback_lock);
  std::free(reinterpret_cast<void*>(pointer));
  return result;
}

CUresult cuMemcpyDtoH(void* host, CUdeviceptr pointer, size_t size) {
  std::memcpy(host, reinterpret_cast<void*>(pointer), size);
  return check();
}
// NOLINTEND(performance-no-int-to-ptr)

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  return submit(stream, [=] {
    if (device->sticky_error == CUDA_SUCCESS) function(data);
  });
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback function, void* data,
                             unsigned flags) {
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  if (stream == &device->stream && stream->capture != nullptr)
    return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  return submit(stream, [=] { function(stream, device->sticky_error, data); });
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode) {
  stream->capture = new CUgraph_st;
  return check();
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  *graph = std::exchange(stream->capture, nullptr);
  return check();
}

extern "C" CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus* status,
                                              cuuint64_t*, CUgraph* graph, const CUgraphNode**,
                                              size_t*) {
  *graph = stream == &device->stream ? stream->capture : nullptr;
  *status = *graph != nullptr ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
  return check();
}

CUresult cuUserObjectCreate(CUuserObject* object, void* data, CUhostFn release, unsigned count,
                            unsigned flags) {
  if (count != 1 || flags != CU_USER_OBJECT_NO_DESTRUCTOR_SYNC) return CUDA_ERROR_INVALID_VALUE;
  *object = new CUuserObject_st{Owned(data, release)};
  return check();
}

CUresult cuUserObjectRelease(CUuserObject object, unsigned) { return destroy(object); }

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned, unsigned flags) {
  if (std::getenv("FAKE_RETAIN_FAILS") != nullptr) return CUDA_ERROR_OUT_OF_MEMORY;
  graph->objects.push_back(object->data);
  if (flags == CU_GRAPH_USER_OBJECT_MOVE) delete object;
  return check();
}

CUresult cuGraphInstantiate(CUgraphExec* executable, CUgraph graph, unsigned long long) {
  *executable = new CUgraphExec_st{*graph};
  return check();
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  for (const Work& node : executable->nodes) submit(stream, node);
  return check();
}

CUresult cuGraphDestroy(CUgraph graph) { return destroy(graph); }
CUresult cuGraphExecDestroy(CUgraphExec executable) { return destroy(executable); }
// NOLINTEND(misc-unused-parameters,readability-identifier-naming)
