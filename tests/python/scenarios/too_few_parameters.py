"""A kernel is given one of its two parameters."""

import ctypes

from common import ok, show
from device import driver, kernels

fill = ok(driver.cuModuleGetFunction(ok(driver.cuModuleLoadData(kernels())), b"fill"))
show("launch", driver.cuLaunchKernel(fill, 1, 1, 1, 1, 1, 1, 0, 0, ((0,), (ctypes.c_void_p,)), 0))
