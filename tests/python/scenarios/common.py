"""Each scenario runs as `python NAME.py PACKAGE`, and prints what both packages must agree on."""

import importlib
import site
import sys

PACKAGE = sys.argv[1]

# cuda.bindings asks `site` where the wheels are, but the tests put them on sys.path.
site.getsitepackages = lambda: sys.path


def bindings(*names):
    return [importlib.import_module(f"{PACKAGE}.bindings.{name}") for name in names]


def plain(value):
    """Removes from a value whatever differs between processes, such as addresses."""
    if isinstance(value, list | tuple):
        return type(value)(map(plain, value))
    if isinstance(value, int) and hasattr(value, "name"):
        return f"{value.name}={int(value)}"
    if hasattr(value, "getPtr"):
        return "handle" if hasattr(value, "__int__") else "struct"
    return value


def show(label, *values):
    print(label, *map(plain, values), flush=True)


def ok(result):
    """The outputs of a call that must succeed."""
    status, *outputs = result
    assert status == 0, status
    return outputs[0] if len(outputs) == 1 else outputs


def compile_source(source, *options):
    """Gives a program that has compiled."""
    (nvrtc,) = bindings("nvrtc")
    program = ok(nvrtc.nvrtcCreateProgram(source, b"kernels.cu", 0, None, None))
    ok(nvrtc.nvrtcCompileProgram(program, len(options), options))
    return program


def output_of(program, kind):
    (nvrtc,) = bindings("nvrtc")
    output = b" " * ok(getattr(nvrtc, f"nvrtcGet{kind}Size")(program))
    ok(getattr(nvrtc, f"nvrtcGet{kind}")(program, output))
    return output
