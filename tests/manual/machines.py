"""The machines that the manual's transcripts name. Each function lays one out."""

import os
import shutil
import sys
from pathlib import Path

import nvidia_wheels
import real_packages
import softcu
import toolkit
from harness import ROOT, fake_library, run

MACHINES = {}
LARGE = set()
SYSTEM_LIBRARIES = "/usr/lib/x86_64-linux-gnu"


def machine(name, large=False):
    """Only `make test-full` runs the transcripts of a large machine."""

    def register(function):
        MACHINES[name] = function
        if large:
            LARGE.add(name)
        return function

    return register


def link_packages(machine, folder):
    """Installs what a site-packages folder holds, without copying gigabytes."""
    for child in folder.iterdir():
        if not (machine.site / child.name).exists():
            (machine.site / child.name).symlink_to(child)
    machine.shown_as[str(folder.resolve())] = "/home/me/venv/lib/python3.11/site-packages"


def wheels(major):
    """NVIDIA's runtime and compilers, which tests/python/run.sh has installed."""
    return (nvidia_wheels.DEPS / f"python-cuda{major}").resolve(strict=True)


def install_package(machine, name, files):
    """Makes files that lie in site-packages into a package, as pip records one."""
    info = machine.site / f"{name}-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    rows = [f"{path.relative_to(machine.site)},,{path.stat().st_size}\n" for path in files]
    (info / "RECORD").write_text("".join(rows))


def install_driver(machine, cuda=13000, release="580.95.05", architecture=90, init=0):
    """A fake in the system's folder. It has one GPU, which passes the doctor's probes."""
    source = f"""
    int cuInit() {{ return {init}; }}
    int cuDriverGetVersion(int* number) {{ *number = {cuda}; return 0; }}
    int cuDeviceGetCount(int* count) {{ *count = 1; return 0; }}
    int cuDeviceGet(int* device) {{ *device = 0; return 0; }}
    int cuDeviceGetName(char* name) {{ strcpy(name, "Fake GPU"); return 0; }}
    int cuDeviceGetAttribute(int* value, int what) {{
      *value = what == 75 ? {architecture // 10} : {architecture % 10}; return 0; }}
    int cuMemcpyDtoH_v2(int* answer) {{ *answer = 42; return 0; }}
    int cuGetExportTable() {{ return 801; }}
    """
    idle = "DevicePrimaryCtxRetain CtxSetCurrent ModuleLoadData ModuleGetFunction MemAlloc_v2 LaunchKernel"
    source += "".join(f"int cu{name}() {{ return 0; }}" for name in idle.split())
    link = fake_library(machine.system_folder(SYSTEM_LIBRARIES) / "libcuda.so.1", source)
    link.symlink_to(link.rename(link.with_name(f"libcuda.so.{release}")).name)
    link.with_name("libcuda.so").symlink_to(link.name)
    fake_library(link.with_name("libnvidia-ptxjitcompiler.so.1"))


def build_for_cuda12(source, output, *flags):
    """Links NVIDIA's real NVRTC 12, and records no path to it."""
    folder = wheels(12) / "nvidia/cuda_nvrtc"
    libraries = f"-I{folder}/include", f"-L{folder}/lib", "-l:libnvrtc.so.12"
    run("gcc", "-xc", "-", "-xnone", *flags, *libraries, "-o", output, stdin=source)
    return output


@machine("no-cuda")
def no_cuda(machine):
    """softcu is installed in an active virtual environment, and there is no CUDA."""
    run(sys.executable, "-m", "venv", "--without-pip", machine.venv)
    shutil.copytree(softcu.__path__[0], machine.site / "softcu")
    command = machine.venv / "bin/softcu"
    script = Path(sys.executable).with_name("softcu").read_text()
    command.write_text(f"#!{machine.venv}/bin/python\n{script[script.index('import ') :]}")
    command.chmod(0o755)
    machine.variables["VIRTUAL_ENV"] = machine.venv
    machine.variables["PATH"] = f"{machine.venv}/bin:{machine.variables['PATH']}"


@machine("cuda13")
def cuda13(machine):
    """The environment also has NVIDIA's wheels of CUDA 13.0. There is no driver."""
    no_cuda(machine)
    link_packages(machine, wheels(13))


@machine("cuda13-gpu")
def cuda13_gpu(machine):
    """Also a fake driver, and two things that were built for CUDA 12.

    `./app` and the package `speech` both link libnvrtc.so.12, and report NVRTC's version.
    """
    cuda13(machine)
    install_driver(machine)
    asking = "#include <nvrtc.h>\n#include <stdio.h>\nstatic int major, minor;\n"
    build_for_cuda12(
        asking
        + 'int main() { nvrtcVersion(&major, &minor); printf("NVRTC %d.%d\\n", major, minor); }',
        machine.home / "app",
    )
    module = machine.site / "speech/__init__.py"
    module.parent.mkdir()
    module.write_text(
        "import ctypes\nnvrtc_major = ctypes.CDLL(__path__[0] + '/libspeech.so').nvrtc_major\n"
    )
    library = build_for_cuda12(
        asking + "int nvrtc_major() { nvrtcVersion(&major, &minor); return major; }",
        module.with_name("libspeech.so"),
        *("-shared", "-fPIC"),
    )
    install_package(machine, "speech", [module, library])


@machine("project")
def project(machine):
    """The home folder holds tests/manual/project, and a toolkit of CUDA 13.0 is on PATH.

    The toolkit is made of NVIDIA's wheels, so the dynamic loader does not find its libraries.
    CMake and pkg-config find softcu. There is no driver.
    """
    no_cuda(machine)
    parts = [part for part in toolkit.PARTS if part != "cublas"]
    link_packages(machine, nvidia_wheels.site_packages("manual-toolkit", toolkit.RELEASE, parts))
    shutil.copytree(ROOT / "tests/manual/project", machine.home, dirs_exist_ok=True)
    (machine.folder / "toolkit.sh").write_text(
        'eval "$(softcu env --toolkit)"; unset BASH_ENV LD_LIBRARY_PATH'
    )
    prefix = machine.site / "softcu"
    machine.variables |= {
        "BASH_ENV": machine.folder / "toolkit.sh",
        "CMAKE_PREFIX_PATH": prefix,
        "PKG_CONFIG_PATH": prefix / "lib/pkgconfig",
    }


@machine("ctranslate2", large=True)
def ctranslate2(machine):
    """The real ctranslate2, which was built for CUDA 12, beside cuBLAS 13. There is no driver."""
    no_cuda(machine)
    link_packages(machine, real_packages.installed("ctranslate2==4.9.4"))
    link_packages(machine, nvidia_wheels.site_packages("cublas-13.0", "13.0", ["cublas"]))
    shutil.copytree(ROOT / "examples", machine.home / "examples")


@machine("new")
@machine("new-with-large-downloads", large=True)
def new(machine):
    """Nothing is installed, and pip really runs.

    `~/softcu` stands for the checkout. Building that takes minutes, and tests/wheels does so. Here
    its build only hands pip the wheel under test.
    """
    checkout = machine.home / "softcu"
    shutil.copytree(ROOT / "examples", checkout / "examples")
    wheel = Path(os.environ["SOFTCU_WHEEL"])
    (checkout / "pyproject.toml").write_text(
        "[build-system]\nrequires = []\nbuild-backend = 'built'\nbackend-path = ['.']\n"
    )
    (checkout / "built.py").write_text(
        "import shutil\n"
        f"def build_wheel(folder, *_, **__): shutil.copy({str(wheel)!r}, folder); return {wheel.name!r}\n"
    )
    machine.variables["PIP_CACHE_DIR"] = run(
        sys.executable, "-m", "pip", "cache", "dir"
    ).stdout.strip()
