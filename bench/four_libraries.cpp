// Makes one call into a library for each of its arguments, up to four.
extern "C" {
// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
int cudaRuntimeGetVersion(int*);
int nvrtcVersion(int*, int*);
int cufftGetVersion(int*);
int curandGetVersion(int*);
// NOLINTEND(readability-identifier-naming)
}

int main(int argc, char** /*argv*/) {
  int number = 0;
  return (argc > 1 ? cudaRuntimeGetVersion(&number) : 0) +
         (argc > 2 ? nvrtcVersion(&number, &number) : 0) +
         (argc > 3 ? cufftGetVersion(&number) : 0) + (argc > 4 ? curandGetVersion(&number) : 0);
}
