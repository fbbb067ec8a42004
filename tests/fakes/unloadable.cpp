// A library that looks sound from outside, but imports something that nothing defines.
extern "C" int nowhere_to_be_found();

extern "C" int cudaRuntimeGetVersion(int* /*version*/) { return nowhere_to_be_found(); }
