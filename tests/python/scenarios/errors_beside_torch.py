"""softcu and PyTorch share a runtime, but not its errors. argv[1] is what comes first."""

import ctypes
import sys

import softcu
from softcu.bindings import runtime

Error = runtime.cudaError_t
if sys.argv[1] == "softcu":
    assert runtime.cudaSetDevice(0) == (0,)

import torch  # noqa: E402

tensor = torch.zeros(2, device="cuda")
assert runtime.cudaMalloc(2**50) == (Error.cudaErrorMemoryAllocation, None)
tensor += 1
assert runtime.cudaSetDevice(999) == (Error.cudaErrorInvalidDevice,)
tensor += 1
torch.cuda.synchronize()
assert runtime.cudaGetLastError() == (Error.cudaErrorInvalidDevice,)
assert runtime.cudaGetLastError() == (0,)

# With two runtimes in the process, all of this would prove nothing.
with open("/proc/self/maps") as maps:
    (path,) = {line.split(maxsplit=5)[5].strip() for line in maps if "libcudart" in line}
assert ctypes.CDLL(path)._handle == softcu.load("cudart").handle

# PyTorch leaves this error pending, and raises it after its next launch.
assert int(torch.cuda.cudart().cudaHostUnregister(4096)) != 0
assert runtime.cudaDeviceSynchronize() == runtime.cudaGetLastError() == (0,)
try:
    torch.ones(2, device="cuda")
except RuntimeError:
    print(tensor.tolist())
