"""Times six calls of the driver, written as a program would write them."""

from __future__ import annotations

import ctypes
import importlib
import statistics
import timeit
from typing import Any

import softcu.jit
from softcu.bindings import driver

ROUNDS = 101
QUERIES = 20_000
LAUNCHES = 500  # Fewer than the driver queues, so that no launch waits for the GPU
ARGUMENT_COUNTS = (0, 4, 16)
ARGUMENTS = (
    ("float*", ctypes.c_void_p, 0x7F00_0000_0000),
    ("int", ctypes.c_int, 1000),
    ("float", ctypes.c_float, 2.5),
    ("size_t", ctypes.c_size_t, 1 << 20),
)


def gpu_problem() -> str:
    try:
        (status,) = driver.cuInit(0)
    except softcu.Error as error:
        return error.cause
    return status.name if status else ""


def arguments(count: int) -> list[tuple[str, type, float]]:
    return [ARGUMENTS[index % len(ARGUMENTS)] for index in range(count)]


def compile_kernels() -> bytes:
    source = ""
    for count in ARGUMENT_COUNTS:
        types = ", ".join(row[0] for row in arguments(count))
        source += f'extern "C" __global__ void takes_{count}({types}) {{}}\n'
    return softcu.jit.compile(source).code


def timers(package: str, image: bytes, stream: int) -> dict[str, tuple[timeit.Timer, int]]:
    api = importlib.import_module(f"{package}.bindings.driver")
    module = api.cuModuleLoadData(image)[1]
    names: dict[str, Any] = {
        "driver": api,
        "device": api.cuDeviceGet(0)[1],
        "attribute": api.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
        "stream": api.CUstream(stream),
    }
    statements = {
        "cuCtxGetDevice": ("driver.cuCtxGetDevice()", QUERIES),
        "cuDeviceGetAttribute": ("driver.cuDeviceGetAttribute(attribute, device)", QUERIES),
        "cuStreamQuery": ("driver.cuStreamQuery(stream)", QUERIES),
    }
    for count in ARGUMENT_COUNTS:
        rows = arguments(count)
        pair = tuple(row[2] for row in rows), tuple(row[1] for row in rows)
        names[f"parameters_{count}"] = pair if count else 0
        names[f"kernel_{count}"] = api.cuModuleGetFunction(module, f"takes_{count}".encode())[1]
        launch = f"kernel_{count}, 1, 1, 1, 1, 1, 1, 0, stream, parameters_{count}, 0"
        call = f"driver.cuLaunchKernel({launch})"
        statements[f"launch, {count} arguments"] = call, LAUNCHES
    for statement, _ in statements.values():
        driver.cuCtxSynchronize()
        if status := eval(statement, names)[0]:
            raise RuntimeError(f"{statement} gives {status!r} under {package}")
    return {
        label: (timeit.Timer(statement, globals=names), repeats)
        for label, (statement, repeats) in statements.items()
    }


def measure(packages: tuple[str, ...]) -> dict[str, list[float]]:
    """Each call's median nanoseconds under each package, in one context and one stream."""
    driver.cuCtxSetCurrent(driver.cuDevicePrimaryCtxRetain(0)[1])
    stream = int(driver.cuStreamCreate(driver.CUstream_flags.CU_STREAM_NON_BLOCKING)[1])
    image = compile_kernels()
    by_package = [timers(package, image, stream) for package in packages]

    def nanoseconds(timer: timeit.Timer, repeats: int) -> float:
        driver.cuCtxSynchronize()
        return timer.timeit(repeats) / repeats * 1e9

    medians = {}
    for label in by_package[0]:
        rounds = [[nanoseconds(*cases[label]) for cases in by_package] for _ in range(ROUNDS)]
        medians[label] = [statistics.median(times) for times in zip(*rounds, strict=True)]
    return medians
