"""`python many_threads.py SECONDS`: 16 threads start together, and then use the bindings at once.

It runs on the fakes of tests/python/fakes. Each thread checks its own results, so a shared buffer or a
freed object shows as a wrong value if it does not crash.
"""

import ctypes
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import softcu
from softcu.bindings import driver, nvml, runtime

THREADS = 16
start = threading.Barrier(THREADS)
NO_PARAMETERS = (ctypes.c_size_t * 1)()
shared = {}


def first_uses(number):
    """Every thread must get the same object for a name, whichever of them made it."""
    names = [(module, name) for module in (driver, runtime, nvml) for name in module.__all__]
    names = [each for each in names if not each[1].endswith("_dtype")]
    random.Random(number % 4).shuffle(names)
    return {(module.__name__, name): getattr(module, name) for module, name in names}


def calls(number):
    device = number % 7
    assert driver.cuDeviceGetAttribute(number, device) == (0, 1000 * device + number)
    assert driver.cuDeviceGetAttribute(1, 9) == (101, None)
    assert driver.cuTexRefSetMipmapLevelClamp(0, 0.5, 2 + number % 2) == (number % 2,)
    assert [int(node) for node in driver.cuGraphGetNodes(0, 3)[1]] == [10, 11, 12]
    source, target = (ctypes.c_char * 8)(*[number] * 8), bytearray(8)
    driver.cuMemcpyDtoH(target, ctypes.addressof(source), 8)
    assert target == bytes([number] * 8)


def launches(number):
    own_type = type("Own", (ctypes.c_int,), {}) if random.random() < 0.01 else ctypes.c_float
    parameters = (number, 1), (ctypes.c_int, own_type)
    function = ctypes.addressof(NO_PARAMETERS)
    assert driver.cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, parameters, 0) == (0,)


def one_struct(number):
    """All threads replace and read the lists of one struct, and copy it."""
    config = shared.setdefault("config", driver.CUlaunchConfig())
    attribute = driver.CUlaunchAttribute()
    attribute.value.priority = number + 1
    config.attrs = [attribute] * 3
    priorities = {each.value.priority for each in config.attrs}
    assert len(priorities) == 1 and 1 <= priorities.pop() <= THREADS
    driver.cuLaunchKernelEx(config, 0, None, 0)
    node = shared.setdefault("node", driver.CUgraphNodeParams())
    node.kernel.kernelParams = (number,), (ctypes.c_int,)
    driver.CUgraphNodeParams().kernel = node.kernel


def work(number):
    start.wait()
    made = first_uses(number)
    start.wait()
    rounds, deadline = 0, time.monotonic() + float(sys.argv[1])
    while time.monotonic() < deadline:
        for step in calls, launches, one_struct:
            step(number)
        if rounds % 1000 == 0:
            assert softcu.find("driver").name == "cuda"
        rounds += 1
    return made, rounds


with ThreadPoolExecutor(THREADS) as pool:
    results = list(pool.map(work, range(THREADS)))
first = results[0][0]
assert [key for made, _ in results for key in first if made[key] is not first[key]] == []
assert all(rounds > 0 for _, rounds in results)
print("GIL", "on" if getattr(sys, "_is_gil_enabled", lambda: True)() else "off")
