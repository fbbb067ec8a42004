"""From source text to a checked launch. Without a GPU it compiles, and says why it stops there."""

import array
import ctypes
from typing import Any

import softcu.jit
from softcu.bindings import driver

SOURCE = """
extern "C" __global__ void square(float* values, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) values[index] *= values[index];
}
"""
COUNT = 1000
THREADS = 256


def check(result: tuple[Any, ...]) -> Any:
    status, *outputs = result
    if status != driver.CUresult.CUDA_SUCCESS:
        raise RuntimeError(status.name)
    return outputs[0] if outputs else None


def squares_on_gpu(code: bytes) -> list[float]:
    check(driver.cuCtxSetCurrent(check(driver.cuDevicePrimaryCtxRetain(0))))
    kernel = check(driver.cuModuleGetFunction(check(driver.cuModuleLoadData(code)), b"square"))
    values = array.array("f", range(COUNT))
    size = COUNT * values.itemsize
    memory = check(driver.cuMemAlloc(size))
    check(driver.cuMemcpyHtoD(memory, values, size))
    arguments = (int(memory), COUNT), (ctypes.c_void_p, ctypes.c_int)
    blocks = -(-COUNT // THREADS)
    check(driver.cuLaunchKernel(kernel, blocks, 1, 1, THREADS, 1, 1, 0, 0, arguments, 0))
    check(driver.cuMemcpyDtoH(values, memory, size))
    check(driver.cuMemFree(memory))
    return values.tolist()


def main() -> None:
    output = softcu.jit.compile(SOURCE)
    print(f"NVRTC {output.compiler.version} made {output.format}")
    try:
        check(driver.cuInit(0))
    except RuntimeError as error:
        print(f"No GPU: {error}")
        return
    if squares_on_gpu(output.code) != [index * index for index in range(COUNT)]:
        raise SystemExit("The GPU's squares are wrong")
    print(f"All {COUNT} squares are right")


if __name__ == "__main__":
    main()
