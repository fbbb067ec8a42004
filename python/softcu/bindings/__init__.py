"""The calls of cuda.bindings 13, on CUDA 12 and 13. No library is loaded before its first call."""

__version__ = "13.5.1"  # Its model's, since callers compare it to learn which calls there are
