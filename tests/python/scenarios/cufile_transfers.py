"""cuFile's writes: plain, in a stream, and in a batch. It writes into the working directory."""

import array
import ctypes
import os
from pathlib import Path

from common import bindings, ok, show
from device import driver

(cufile,) = bindings("cufile")
BLOCK = 4096
DATA = array.array("i", range(BLOCK)).tobytes()

memory = ok(driver.cuMemAlloc(len(DATA)))
ok(driver.cuMemcpyHtoD(memory, DATA, len(DATA)))
cufile.driver_open()
description = cufile.Descr()
description.fs_ops = 0  # cuda.bindings 13.3 leaves a new one unset, and cuFile would follow it.
description.type = cufile.FileHandleType.OPAQUE_FD
description.handle.fd = os.open("written", os.O_RDWR | os.O_CREAT | os.O_TRUNC)
file = cufile.handle_register(description.ptr)
cufile.buf_register(int(memory), len(DATA), 0)

show("write", cufile.write(file, int(memory), BLOCK, 0, 0))

stream = ok(driver.cuStreamCreate(0))
size, offset, done = ctypes.c_size_t(BLOCK), ctypes.c_long(BLOCK), ctypes.c_ssize_t()
places = map(ctypes.addressof, (size, offset, offset, done))
cufile.write_async(file, int(memory), *places, int(stream))
ok(driver.cuStreamSynchronize(stream))
show("in a stream", done.value)

batch, writes, events = cufile.batch_io_set_up(2), cufile.IOParams(2), cufile.IOEvents(2)
for index in range(2):
    write = writes[index]
    write.mode, write.opcode, write.fh = cufile.BatchMode.BATCH, cufile.Opcode.WRITE, file
    write.u.batch.dev_ptr_base = int(memory)
    write.u.batch.file_offset = write.u.batch.dev_ptr_offset = (2 + index) * BLOCK
    write.u.batch.size_ = BLOCK
cufile.batch_io_submit(batch, 2, writes.ptr, 0)
count, patience = ctypes.c_uint(2), (ctypes.c_long * 2)(20, 0)
cufile.batch_io_get_status(
    batch, 2, ctypes.addressof(count), events.ptr, ctypes.addressof(patience)
)
show("in a batch", count.value, [(int(events[at].status), events[at].ret) for at in range(2)])

cufile.batch_io_destroy(batch)
cufile.buf_deregister(int(memory))
cufile.handle_deregister(file)
cufile.driver_close()
assert Path("written").read_bytes() == DATA
