"""The calls that keep the GIL must return while another thread is stuck inside the driver.

That thread may hold the driver's locks while it waits for a callback, which waits for the GIL.
"""

import faulthandler
import threading
import time

import softcu.jit
from common import ok
from softcu.bindings import driver

faulthandler.dump_traceback_later(40, exit=True)
ok(driver.cuInit(0))
image = softcu.jit.compile("__global__ void f() {}").code


def enter(context, function, argument):
    ok(driver.cuCtxSetCurrent(context))
    function(*argument)


for name in "cuMemFree", "cuModuleLoadData", "cuCtxSynchronize", "cuCtxDestroy":
    context = ok(driver.cuCtxCreate(None, 0, 0))
    memory = ok(driver.cuMemAlloc(1 << 24))
    argument = {"cuMemFree": [memory], "cuModuleLoadData": [image], "cuCtxDestroy": [context]}
    released = threading.Event()
    ok(driver.cuLaunchHostFunc(0, threading.Event.wait, released))
    details = context, getattr(driver, name), argument.get(name, [])
    stuck = threading.Thread(target=enter, args=details)
    stuck.start()
    time.sleep(0.3)

    driver.cuCtxGetCurrent(), driver.cuCtxGetDevice(), driver.cuDriverGetVersion()
    driver.cuGetErrorName(1), driver.cuGetErrorString(1)
    for attribute in driver.CUdevice_attribute:
        driver.cuDeviceGetAttribute(attribute, 0)
    assert stuck.is_alive() or name == "cuModuleLoadData"  # Loading waits only on some drivers.
    released.set()
    stuck.join()
    print(name, flush=True)
