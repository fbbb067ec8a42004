// What the fake NVML does beyond succeeding. conftest.py adds every other function of the table.
// NOLINTBEGIN(misc-unused-parameters): they have NVIDIA's prototypes.
#include <stdint.h>
#include <string.h>

enum { not_supported = 3, insufficient_size = 7, version_mismatch = 25 };

const char* nvmlErrorString(int status) { return status == 3 ? "Not Supported" : "Other"; }

#ifndef ONLY_SUCCEED
int nvmlDeviceGetName(void* device, char* name, unsigned length) {
  if (length < 96) return insufficient_size;
  strcpy(name, "Fake GPU");
  return 0;
}

int nvmlDeviceGetFanSpeed(void* device, unsigned* speed) { return not_supported; }

int nvmlDeviceGetTemperatureV(void* device, int* request) {
  request[2] = 40 + request[1];
  return request[0] == (12 | 1 << 24) ? 0 : version_mismatch;
}

// The real one answers so when there are none.
int nvmlDeviceGetAccountingPids(void* device, unsigned* count, unsigned* pids) {
  *count = 0;
  return pids == NULL ? insufficient_size : 0;
}

struct Process {
  unsigned pid;
  uint64_t memory;
  unsigned instances[2];
};

// A third process starts between the first call and the second.
int nvmlDeviceGetComputeRunningProcesses_v3(void* device, unsigned* count, struct Process* list) {
  static unsigned calls;
  const unsigned running = ++calls == 1 ? 2 : 3;
  const unsigned room = *count;
  *count = running;
  if (room < running) return insufficient_size;
  for (unsigned index = 0; index < running; ++index) list[index].pid = 100 + index;
  return 0;
}

struct Details {
  unsigned version, mode, count;
  struct {
    struct Process process;
    uint64_t protected_memory;
  } * entries;
};

int nvmlDeviceGetRunningProcessDetailList(void* device, struct Details* details) {
  const unsigned room = details->count;
  details->count = 2;
  if (room < 2) return insufficient_size;
  details->entries[1].process.pid = 200 + details->mode;
  return 0;
}
#endif
// NOLINTEND(misc-unused-parameters)
