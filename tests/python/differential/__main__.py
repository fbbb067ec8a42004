"""Compares one module of softcu.bindings with that of cuda.bindings, over the recording library.

    python tests/python/differential MODULE SEED FOLDER [NAME...]

It needs tools/ on PYTHONPATH, builds the library in FOLDER, and prints a line of JSON for each name:
how many cases it had, and those that differ.
"""

import importlib
import json
import mmap
import os
import resource
import signal
import sys
import traceback
from pathlib import Path

import api_tables
import recorder
from cases import Cases, Crashed
from tables import Table

# The table, the soname, and the prefix that names lose in Python
LIBRARIES = {
    "driver": ("cuda_driver", "libcuda.so.1", ""),
    "runtime": ("cudart", "libcudart.so.13", ""),
    "nvrtc": ("nvrtc", "libnvrtc.so.13", ""),
    "nvvm": ("nvvm", "libnvvm.so.4", "nvvm"),
    "nvjitlink": ("nvJitLink", "libnvJitLink.so.13", "nvJitLink"),
    "nvfatbin": ("nvfatbin", "libnvfatbin.so.13", "nvFatbin"),
    "cufile": ("cuFile", "libcufile.so.0", "cuFile"),
    "nvml": ("nvml", "libnvidia-ml.so.1", "nvml"),
}
SECONDS_FOR_A_CASE = 20


def load_fake(module, folder):
    """cuda.bindings uses a library that is already loaded; softcu is sent to it by a variable."""
    name, soname, _ = LIBRARIES[module]
    table = Table(name)
    recorder.build(table, folder / soname)
    os.environ[f"SOFTCU_{api_tables.Api(name).component.upper()}_PATH"] = str(folder / soname)
    return recorder.Recorder(table, folder / soname)


class Supervisor:
    """Runs the cases in a child process, and starts another after a crash, without that case."""

    def __init__(self):
        self.progress = mmap.mmap(-1, 1024)
        self.crashes = set()
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def guard(self, case, package):
        attempt = json.dumps([*case, package]).encode()
        if attempt in self.crashes:
            raise Crashed
        self.progress[:] = attempt.ljust(len(self.progress))
        signal.alarm(SECONDS_FOR_A_CASE)

    def run(self, names, report):
        while (child := os.fork()) != 0:
            status = os.waitpid(child, 0)[1]
            attempt = self.progress[:].rstrip()
            if not os.WIFSIGNALED(status) or attempt in self.crashes:
                return status != 0
            self.crashes.add(attempt)
            names = names[names.index(json.loads(attempt)[0]) :]
        try:
            for name in names:
                report(name)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)


def main(module, seed, folder, *chosen):
    fake = load_fake(module, Path(folder))
    modules = [importlib.import_module(f"{top}.bindings.{module}") for top in ("softcu", "cuda")]
    supervisor = Supervisor()
    cases = Cases(modules, LIBRARIES[module][2], fake, seed, supervisor.guard)
    if module == "runtime":
        # cuda.bindings has its runtime built in, so no fake can replace it. Over a driver with no
        # functions, that runtime fails every call, and softcu's fake is made to fail in the same
        # way.
        recorder.load_empty(Path(folder) / "libcuda.so.1")
        fake.status_of_all = int(modules[1].cudaGetDeviceCount()[0])
        assert fake.status_of_all != 0

    def report(name):
        results = list(cases.of(name))
        different = [(*case, *each) for *case, found in results for each in found]
        print(json.dumps([name, len(results), different]), flush=True)

    # A struct has several names, of which one is enough.
    by_object = {id(getattr(modules[0], name, None)): name for name in dir(modules[1])[::-1]}
    names = sorted(name for name in by_object.values() if name in dir(modules[0]))
    return supervisor.run(list(chosen) or names, report)


sys.exit(main(*sys.argv[1:]))
