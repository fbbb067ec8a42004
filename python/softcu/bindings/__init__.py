"""The calls of cuda.bindings 13, on CUDA 12 and 13. No library is loaded before its first call."""
