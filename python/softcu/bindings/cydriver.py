"""CUDA's driver API for Cython's `cimport`, as cuda.bindings.cydriver has it."""

from softcu.bindings._capsules import capsules as _capsules

__pyx_capi__ = _capsules(__name__)
