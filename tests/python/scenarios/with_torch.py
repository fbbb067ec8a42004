"""Launches a kernel on PyTorch's tensor, in its stream. argv[1] is what comes first."""

import ctypes
import sys

if sys.argv[1] == "torch":
    import torch

    torch.zeros(1, device="cuda")

import softcu.jit
from softcu.bindings import driver, runtime

assert driver.cuInit(0) == (0,)
status, properties = runtime.cudaGetDeviceProperties(0)
source = 'extern "C" __global__ void add(float* p, float x) { p[threadIdx.x] += x; }'
cubin = softcu.jit.compile(source, arch=f"sm_{properties.major}{properties.minor}").code

import torch  # noqa: E402

stream = torch.cuda.Stream()
with torch.cuda.stream(stream):
    tensor = torch.zeros(4, device="cuda")
    torch.cuda._sleep(100_000_000)  # In any other stream, the kernel would run before the fill.
    tensor.fill_(1)
    status, module = driver.cuModuleLoadData(cubin)
    status, add = driver.cuModuleGetFunction(module, b"add")
    parameters = (tensor.data_ptr(), 2.0), (ctypes.c_void_p, ctypes.c_float)
    assert driver.cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, stream.cuda_stream, parameters, 0) == (
        0,
    )
    print((tensor * 2).tolist())
