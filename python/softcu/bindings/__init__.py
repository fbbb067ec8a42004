"""The calls of cuda.bindings 13, on CUDA 12 and 13. No library is loaded before its first call."""

# The release of cuda.bindings whose calls these match. Callers compare it to learn which exist.
__version__ = "13.5.1"
