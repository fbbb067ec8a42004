"""Under `softcu run --alias-cuda`, Python finds this as `cuda`, before any of NVIDIA's modules."""

import sys as _sys

try:
    from softcu import _alias
except ModuleNotFoundError as _error:
    raise ImportError(
        f"softcu run --alias-cuda started {_sys.executable}, which cannot import softcu\n"
        f"  fix: {_sys.executable} -m pip install softcu"
    ) from _error

_alias.install()
__path__ = _alias.NamespacePath()  # type: ignore[assignment]
