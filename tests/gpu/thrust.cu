#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>

#include <cstdio>

int main() {  // NOLINT(bugprone-exception-escape): an exception is a failure like any other.
  thrust::device_vector<int> values(1000);
  thrust::sequence(values.begin(), values.end());
  thrust::inclusive_scan(values.begin(), values.end(), values.begin());
  std::printf("sum %d\n", static_cast<int>(values.back()));
}
