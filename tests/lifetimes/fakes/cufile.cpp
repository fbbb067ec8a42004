// A fake cuFile with the faults that real ones have shown. It aborts if it is still open at its
// teardown, or is called after its own teardown or CUDA's. It does not count how often it was
// opened, and accepts settings only while closed. With OLD defined, it lacks what cuFile 1.5 lacks.
#include <cuda.h>
#include <cufile.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace {

constexpr CUfileDrvProps_t defaults = {{0, 0, 4, 16384, 0, 2}, 15, 131072, 1024, 33554432, 128, 5};

std::atomic<pid_t> opened_by;
bool is_torn_down;
// These are deliberately not atomic, so that ThreadSanitizer reports an open that races with a
// close.
CUfileDrvProps_t current;
CUfileDrvProps_t next = defaults;

CUfileError_t answer(CUfileOpError status) {
  int version = 0;
  cuDriverGetVersion(&version);
  const pid_t opener = opened_by;
  if (is_torn_down || (opener != 0 && opener != ::getpid())) std::abort();
  return {status, CUDA_SUCCESS};
}

struct Teardown {
  ~Teardown() {
    if (opened_by == ::getpid()) std::abort();
    is_torn_down = true;
  }
};

void log(const char* event) {
  if (std::getenv("FAKE_CUFILE_LOG") != nullptr) std::printf("%s ", event);
}

template <class Field>
CUfileError_t change(Field& field, std::size_t size) {
  if (size % 4 != 0) return answer(CU_FILE_DRIVER_UNSUPPORTED_LIMIT);
  if (opened_by == 0) field = static_cast<Field>(size);
  return answer(CU_FILE_SUCCESS);
}

}  // namespace

// NOLINTBEGIN(misc-unused-parameters,readability-identifier-naming): they have NVIDIA's prototypes.
CUfileError_t cuFileDriverOpen() {
  static const Teardown teardown;
  if (std::getenv("FAKE_CUFILE_FAILS") != nullptr) return answer(CU_FILE_PERMISSION_DENIED);
  if (opened_by != 0) std::abort();
  log("open");
  current = next;
  opened_by = ::getpid();
  return answer(CU_FILE_SUCCESS);
}

#ifdef OLD
#undef cuFileDriverClose
#else
CUfileError_t cuFileGetVersion(int* version) {
  const char* given = std::getenv("FAKE_CUFILE_VERSION");
  *version = given != nullptr ? std::atoi(given) : 1150;
  return answer(CU_FILE_SUCCESS);
}
#endif

CUfileError_t cuFileDriverClose() {
  if (opened_by != ::getpid()) std::abort();
  log("close");
  opened_by = 0;
  next = defaults;
  return answer(CU_FILE_SUCCESS);
}

CUfileError_t cuFileDriverGetProperties(CUfileDrvProps_t* properties) {
  *properties = current;
  return answer(opened_by != 0 ? CU_FILE_SUCCESS : CU_FILE_DRIVER_NOT_INITIALIZED);
}

CUfileError_t cuFileDriverSetPollMode(bool poll, size_t size) {
  if (opened_by == 0 && size % 4 == 0) next.nvfs.dcontrolflags = 2U | (poll ? 1U : 0U);
  return change(next.nvfs.poll_thresh_size, size);
}

CUfileError_t cuFileDriverSetMaxDirectIOSize(size_t size) {
  return change(next.nvfs.max_direct_io_size, size);
}

CUfileError_t cuFileDriverSetMaxCacheSize(size_t size) {
  return change(next.max_device_cache_size, size);
}

CUfileError_t cuFileDriverSetMaxPinnedMemSize(size_t size) {
  return change(next.max_device_pinned_mem_size, size);
}

CUfileError_t cuFileHandleRegister(CUfileHandle_t* handle, CUfileDescr_t* description) {
  *handle = new int(description->handle.fd);
  return answer(opened_by != 0 ? CU_FILE_SUCCESS : CU_FILE_DRIVER_NOT_INITIALIZED);
}

void cuFileHandleDeregister(CUfileHandle_t handle) { delete static_cast<int*>(handle); }

ssize_t cuFileRead(CUfileHandle_t handle, void* buffer, size_t size, off_t from, off_t to) {
  // This static is constructed after the driver was opened, and so is destroyed before any exit
  // handler that was registered at the opening runs.
  static const Teardown buffer_pool;
  return ::pread(*static_cast<int*>(handle), static_cast<char*>(buffer) + to, size, from);
}
// NOLINTEND(misc-unused-parameters,readability-identifier-naming)
