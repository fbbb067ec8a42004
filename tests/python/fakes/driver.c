// What the fake driver does beyond succeeding. conftest.py adds every other function of the table.
// NOLINTBEGIN(misc-unused-parameters): they have NVIDIA's prototypes.
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const char* last_call;

static int succeed(void) { return 0; }

int cuDriverGetVersion(int* version) {
  const char* chosen = getenv("FAKE_DRIVER_VERSION");
  *version = chosen != NULL ? atoi(chosen) : 13050;
  return 0;
}

// cuda.bindings and the runtime find functions this way.
int cuGetProcAddress_v2(const char* name, int (**function)(void)) {
  *function = succeed;
  return 0;
}

#ifndef ONLY_SUCCEED
// Device N's attribute A is 1000 * N + A. Device 9 is invalid; device 8 gives an unheard-of status.
// Device 7 gives whether the caller holds the GIL.
int (*holds_gil)(void);
int cuDeviceGetAttribute(int* value, int attribute, int device) {
  *value = device == 7 ? holds_gil() : 1000 * device + attribute;
  return device == 9 ? 101 : device == 8 ? 77777 : 0;
}

// These two give, as the device, whether their caller holds the GIL.
int cuCtxGetDevice(int* device) {
  *device = holds_gil != NULL && holds_gil();
  return 0;
}

int cuDeviceGet(int* device, int ordinal) { return cuCtxGetDevice(device); }

int cuMemAlloc_v2(uint64_t* pointer, size_t size) {
  static uint64_t next = 0xF000000000000000;
  *pointer = next;
  next += size;
  return 0;
}

// Device memory is host memory here.
int cuMemcpyDtoH_v2(void* host, const void* device, size_t size) {
  memcpy(host, device, size);
  return 0;
}

// It returns only once another thread has called cuCtxResetPersistingL2Cache, or 702 after 20 s.
static atomic_int is_waiting, is_released;
int cuCtxSynchronize(void) {
  is_waiting = 1;
  for (int tries = 0; tries < 20000 && !is_released; ++tries) usleep(1000);
  return is_released ? 0 : 702;
}

int cuCtxResetPersistingL2Cache(void) {
  is_released = is_waiting;
  return is_released ? 0 : 600;
}

// The "function" is a list of parameter sizes that ends in 0. A launch copies its arguments here.
unsigned char launched[4096];
int cuLaunchKernel(const size_t* sizes, unsigned x, unsigned y, unsigned z, unsigned bx,
                   unsigned by, unsigned bz, unsigned shared, void* stream, void** parameters,
                   void** extra) {
  const uint64_t head[] = {x, y, z, bx, by, bz, shared, (uint64_t)stream, (uint64_t)extra};
  unsigned char* next = launched + sizeof head;
  memcpy(launched, head, sizeof head);
  for (; *sizes != 0; next += *sizes++) memcpy(next, *parameters++, *sizes);
  last_call = "cuLaunchKernel";
  return 0;
}

// A struct by value, between other arguments
struct IpcHandle {
  unsigned char bytes[64];
};
int cuIpcOpenMemHandle_v2(uint64_t* pointer, struct IpcHandle handle, unsigned flags) {
  *pointer = handle.bytes[0] + 1000 * handle.bytes[63] + 1000000 * flags;
  return 0;
}

int cuTexRefSetMipmapLevelClamp(void* texture, float least, float most) {
  return least == 0.5F && most == 2.0F ? 0 : 1;
}

int cuGraphGetNodes(void* graph, uintptr_t* nodes, size_t* count) {
  for (size_t index = 0; nodes != NULL && index < *count && index < 3; ++index) {
    nodes[index] = 10 + index;
  }
  if (nodes == NULL || *count > 3) *count = 3;
  return 0;
}

// As the driver does, it writes to a link's options long after they were given.
static void** link_values;
int cuLinkCreate_v2(unsigned count, int* options, void** values, uintptr_t* state) {
  link_values = values;
  *state = 1;
  return 0;
}

int cuLinkComplete(void* state, void** image, size_t* size) {
  strcpy(link_values[0], "linked");
  return 0;
}
#endif
// NOLINTEND(misc-unused-parameters)
