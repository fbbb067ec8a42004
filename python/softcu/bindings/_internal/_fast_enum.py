"""cuda.core derives enums from this class; numba-cuda recognises the bindings' enums by it."""

from softcu.bindings._enum import Enum as FastEnum
from softcu.bindings._enum import EnumType as FastEnumMetaclass

__all__ = ["FastEnum", "FastEnumMetaclass"]
