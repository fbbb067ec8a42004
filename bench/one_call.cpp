// The smallest program that uses CUDA. It is only linked, to be measured, and never run.
extern "C" int cuInit(unsigned);  // NOLINT(readability-identifier-naming): the name is NVIDIA's.

int main() { return cuInit(0); }
