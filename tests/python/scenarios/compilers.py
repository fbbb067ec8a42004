"""NVRTC, NVVM, nvJitLink and nvFatbin, none of which needs a GPU."""

import hashlib

from common import bindings, compile_source, ok, output_of, show

nvrtc, nvvm, nvjitlink, nvfatbin = bindings("nvrtc", "nvvm", "nvjitlink", "nvfatbin")
KERNEL = b'extern "C" __global__ void twice(int* p) { *p *= 2; }'
IR = b"""
target triple = "nvptx64-unknown-cuda"
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-\
f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
define void @empty() { ret void }
!nvvm.annotations = !{!0}
!0 = !{void ()* @empty, !"kernel", i32 1}
!nvvmir.version = !{!1}
!1 = !{i32 2, i32 0}
"""


def digest(data):
    assert len(data) > 100
    return hashlib.sha256(data).hexdigest()


def failure(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        return type(error).__name__, error.status, str(error)
    raise AssertionError("it did not fail")


def fetch(module, getter, handle):
    data = bytearray(getattr(module, f"{getter}_size")(handle))
    getattr(module, getter)(handle, data)
    return bytes(data)


show("nvrtc", nvrtc.nvrtcVersion(), nvrtc.nvrtcGetSupportedArchs())
show("error string", nvrtc.nvrtcGetErrorString(nvrtc.nvrtcResult.NVRTC_ERROR_COMPILATION))
show("no program", nvrtc.nvrtcGetPTXSize(0))

source = b'#include "scale.h"\ntemplate <int n> __global__ void scale(int* p) { *p *= n * K; }'
program = ok(nvrtc.nvrtcCreateProgram(source, b"a.cu", 1, [b"#define K 3"], [b"scale.h"]))
ok(nvrtc.nvrtcAddNameExpression(program, b"scale<4>"))
show("compile", nvrtc.nvrtcCompileProgram(program, numOptions=1, options=[b"-arch=sm_80"]))
show("lowered", nvrtc.nvrtcGetLoweredName(program, b"scale<4>"))
show("outputs", digest(output_of(program, "PTX")), digest(output_of(program, "CUBIN")))
show("destroy", nvrtc.nvrtcDestroyProgram(program), int(program))

program = ok(nvrtc.nvrtcCreateProgram(b"int x = ;", b"bad.cu", 0, [], []))
show("bad", nvrtc.nvrtcCompileProgram(program, 0, []), output_of(program, "ProgramLog"))

show(
    "nvvm", nvvm.version(), nvvm.ir_version(), nvvm.get_error_string(nvvm.Result.ERROR_COMPILATION)
)
unit = nvvm.create_program()
nvvm.add_module_to_program(unit, IR, len(IR), "empty.ll")
show("verify", nvvm.verify_program(unit, 0, []))
nvvm.compile_program(unit, 2, ["-arch=compute_80", "-opt=3"])
show("result", digest(fetch(nvvm, "get_compiled_result", unit)))
show("bad option", failure(nvvm.compile_program, unit, 1, ["-nonsense"]))
show("log", fetch(nvvm, "get_program_log", unit), nvvm.destroy_program(unit))

ptx = output_of(compile_source(KERNEL, b"-arch=compute_80"), "PTX")
ltoir = output_of(compile_source(KERNEL, b"-arch=compute_80", b"-dlto"), "LTOIR")
show("nvjitlink", nvjitlink.version(), failure(nvjitlink.create, 1, ["-nonsense"]))
link = nvjitlink.create(1, ["-arch=sm_80"])
nvjitlink.add_data(link, nvjitlink.InputType.PTX, ptx, len(ptx), "twice.ptx")
nvjitlink.complete(link)
cubin = fetch(nvjitlink, "get_linked_cubin", link)
show("linked", digest(cubin), nvjitlink.get_error_log_size(link), nvjitlink.destroy(link))
link = nvjitlink.create(3, ["-arch=sm_80", "-lto", "-ptx"])
nvjitlink.add_data(link, nvjitlink.InputType.LTOIR, ltoir, len(ltoir), "twice.ltoir")
nvjitlink.complete(link)
show("optimised", digest(fetch(nvjitlink, "get_linked_ptx", link)))

show("nvfatbin", nvfatbin.version(), failure(nvfatbin.create, ["-nonsense"], 1))
fatbin = nvfatbin.create(["-compress=false"], 1)
nvfatbin.add_ptx(fatbin, ptx, len(ptx), "80", "twice", "")
nvfatbin.add_cubin(fatbin, cubin, len(cubin), "80", "twice")
show("other arch", failure(nvfatbin.add_cubin, fatbin, cubin, len(cubin), "90", "twice"))
image = bytearray(nvfatbin.size(fatbin))
nvfatbin.get(fatbin, image)
show("fatbin", digest(image), nvfatbin.destroy(fatbin))
