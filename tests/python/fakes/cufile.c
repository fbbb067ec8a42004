// What the fake cuFile does beyond succeeding. conftest.py adds every other function of the table.
// NOLINTBEGIN(misc-unused-parameters): they have NVIDIA's prototypes.
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct Status {
  int own, driver;
};

struct Status cuFileDriverOpen(void) {
  return (struct Status){5011, 100};
}

struct Status cuFileGetVersion(int* version) {
  *version = atoi(getenv("FAKE_CUFILE_VERSION"));
  return (struct Status){0, 0};
}

// The histogram of reads follows the first level, whose size depends on the version.
struct Status cuFileGetStatsL2(uint64_t* stats) {
  stats[0] = 1;
  stats[(atoi(getenv("FAKE_CUFILE_VERSION")) < 1190 ? 512 : 624) / 8] = 2;
  return (struct Status){0, 0};
}

struct Status cuFileGetParameterPosixPoolSlabArray(size_t* sizes, size_t* counts, int length) {
  sizes[length - 1] = 4;
  counts[length - 1] = 5;
  return (struct Status){0, 0};
}

long cuFileRead(intptr_t file, char* buffer, size_t size, long file_offset, long buffer_offset) {
  errno = EISDIR;
  if (file != 1) return file == 2 ? -1 : -5027;
  memset(buffer + buffer_offset, 'x', size);
  return (long)size;
}
// NOLINTEND(misc-unused-parameters)
