"""The private names of cuda.bindings that cuda.core and numba-cuda import under the alias."""
