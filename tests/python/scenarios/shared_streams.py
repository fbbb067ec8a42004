"""Another library, argv[1], enqueues work in softcu's streams. A capture shows where it went."""

import sys

from softcu.bindings import driver, runtime

assert runtime.cudaSetDevice(0) == (0,)

if sys.argv[1] == "cupy":
    import cupy

    values = cupy.zeros(4)
    values += 1  # This compiles a kernel, which must not happen during a capture.

    def enqueue(stream):
        with cupy.cuda.Stream.from_external(stream):
            cupy.add(values, 1, out=values)

else:
    from cuda.core import Device

    device = Device()
    device.set_current()
    source, target = (device.allocate(16, stream=device.default_stream) for _ in range(2))
    device.sync()

    def enqueue(stream):
        wrapped = device.create_stream(stream)
        assert stream == wrapped.handle
        source.copy_to(target, stream=wrapped)


for stream in driver.cuStreamCreate(1)[1], runtime.cudaStreamCreateWithFlags(1)[1]:
    mode = driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED
    assert driver.cuStreamBeginCapture(stream, mode) == (0,)
    enqueue(stream)
    status, graph = driver.cuStreamEndCapture(stream)
    assert status == 0 and driver.cuGraphGetNodes(graph)[2] == 1
    print(type(stream).__name__)
