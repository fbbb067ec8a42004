"""cuda.core on a GPU. It prints the same with and without the alias, after the first line."""

import numpy
from cuda import core
from cuda.bindings import driver

print(driver.__name__)
device = core.Device()
device.set_current()
stream = device.create_stream()
source = (
    """extern "C" __global__ void add(int* values, int step) { values[threadIdx.x] += step; }"""
)
options = core.ProgramOptions(arch=f"sm_{device.arch}")
kernel = core.Program(source, "c++", options).compile("cubin").get_kernel("add")
config = core.LaunchConfig(grid=1, block=4)

on_device = device.allocate(16, stream=stream)
on_host = core.LegacyPinnedMemoryResource().allocate(16)
values = numpy.from_dlpack(on_host).view("i4")
values[:] = range(4)
on_device.copy_from(on_host, stream=stream)


def show(label):
    on_device.copy_to(on_host, stream=stream)
    stream.sync()
    print(label, values.tolist())


core.launch(stream, config, kernel, on_device, numpy.int32(10))
show("launch")

builder = device.create_graph_builder().begin_building()
core.launch(builder, config, kernel, on_device, numpy.int32(100))
graph = builder.end_building().complete()
show("captured")
graph.launch(stream)
graph.launch(stream)
show("graph")

try:
    device.allocate(1 << 50, stream=stream)
except Exception as error:
    print("too much", str(error).partition(":")[0])
print(isinstance(stream.handle, driver.CUstream), core.system.Device(index=0).name == device.name)
