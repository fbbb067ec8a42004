"""The exceptions of the modules that raise rather than return a status."""

from __future__ import annotations

import os

import softcu
from softcu.bindings._module import Module, sibling

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar


class StatusError(Exception):
    """A library's own status. cuFile's may come with the driver's, as `cuda_error`."""

    _module: ClassVar[Module]

    def __init__(self, status: int, cu_err: int | None = None) -> None:
        self.status = status
        self.cuda_error = cu_err
        super().__init__(_describe(self._module, status, cu_err))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.status, self.cuda_error)


def _named(enum: Any, status: int) -> str:
    return f"{enum(status).name if status in enum else 'UNKNOWN'} ({int(status)})"


def _describe(module: Module, status: int, cuda_error: int | None) -> str:
    statuses = module.get(module.status)
    if module.component == "nvml":
        try:
            return str(module.get("error_string")(status))
        except softcu.Error:
            pass  # There is no library to ask.
    if module.component == "cufile" and status not in statuses:
        return f"{os.strerror(status)} (errno {status})"
    if cuda_error is None:
        return _named(statuses, status)
    return (
        f"{_named(statuses, status)}; CUDA status: {_named(sibling('driver').CUresult, cuda_error)}"
    )


def make_error(module: Module, name: str, base: str) -> type:
    bases = (module.get(base) if base else StatusError,)
    return type(name, bases, {"__module__": module.name, "_module": module})


def error_for(module: Module, status: int, detail: int) -> StatusError:
    """Makes the exception for a status.

    `detail` is used only for cuFile: it is errno if the status is a count of -1, and the driver's
    status if cuFile reports a driver error.
    """
    cuda_error = None
    if module.component == "cufile":
        if status < 0:
            status = detail if status == -1 else -status
        elif status == module.get(module.status).CUDA_DRIVER_ERROR:
            cuda_error = detail
    error: StatusError = module.get(module.errors.get(status, module.errors[0]))(status, cuda_error)
    return error
