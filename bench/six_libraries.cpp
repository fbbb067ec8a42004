// One call into each of six libraries. It is only linked, to be measured, and never run.
extern "C" {
// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
int cuInit(unsigned);
int cudaFree(void*);
int cublasCreate_v2(void**);
int cusparseCreate(void**);
int cusolverDnCreate(void**);
int cudnnCreate(void**);
// NOLINTEND(readability-identifier-naming)
}

int main() {
  void* handle = nullptr;
  return cuInit(0) + cudaFree(nullptr) + cublasCreate_v2(&handle) + cusparseCreate(&handle) +
         cusolverDnCreate(&handle) + cudnnCreate(&handle);
}
