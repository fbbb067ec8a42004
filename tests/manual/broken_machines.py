"""Machines that each have a fault which docs/troubleshooting.md describes."""

from harness import fake_library, run
from machines import (
    SYSTEM_LIBRARIES,
    cuda13,
    install_driver,
    install_package,
    link_packages,
    machine,
    no_cuda,
    project,
    wheels,
)

COUNTS_GPUS = """
int cudaGetDeviceCount(int*), puts(const char*);
const char* cudaGetErrorString(int);
int main() {
  int count, error = cudaGetDeviceCount(&count);
  puts(cudaGetErrorString(error));
  return error;
}"""


def build_app(machine):
    """`./app` links NVIDIA's real runtime 13, and prints its answer when asked for the GPUs."""
    folder = wheels(13) / "nvidia/cu13/lib"
    flags = folder / "libcudart.so.13", f"-Wl,-rpath,{folder}", "-o", machine.home / "app"
    run("gcc", "-xc", "-", "-xnone", *flags, stdin=COUNTS_GPUS)


@machine("old-driver")
def old_driver(machine):
    """The driver runs CUDA up to 12.4, the wheels are of 12.9, and `./app` was built for 13."""
    no_cuda(machine)
    link_packages(machine, wheels(12))
    install_driver(machine, cuda=12040, release="550.90.07")
    build_app(machine)


@machine("stub-driver")
def stub_driver(machine):
    """A stub that is on LD_LIBRARY_PATH hides the driver from `./app`."""
    cuda13(machine)
    install_driver(machine)
    build_app(machine)
    # NVIDIA's stub answers every call with error 34.
    source = "int cuInit() { return 34; } int cuDriverGetVersion() { return 34; }"
    stub = fake_library(machine.home / "cuda/lib64/stubs/libcuda.so.1", source)
    machine.variables["LD_LIBRARY_PATH"] = stub.parent


@machine("container-driver")
def container_driver(machine):
    """The driver has no link named libcuda.so, as in many containers."""
    cuda13(machine)
    install_driver(machine)
    (machine.system_folder(SYSTEM_LIBRARIES) / "libcuda.so").unlink()


@machine("stale-module")
def stale_module(machine):
    """The driver has been updated, and the kernel still has the old module."""
    cuda13(machine)
    install_driver(machine, init=803)
    banner = machine.folder / "proc/nvidia/version"
    banner.parent.mkdir(parents=True)
    banner.write_text("NVRM version: NVIDIA UNIX x86_64 Kernel Module  570.86.15\n")
    # No overlay can lie on /proc. The driver has given the shell a mount namespace of its own.
    script = machine.folder / "mount.sh"
    script.write_text(f"mount --bind {machine.folder}/proc /proc/driver; unset BASH_ENV")
    machine.variables["BASH_ENV"] = script


@machine("old-toolkit")
def old_toolkit(machine):
    """A fake of nvJitLink 12.1 on LD_LIBRARY_PATH hides the real 12.9 from the package `solver`."""
    no_cuda(machine)
    link_packages(machine, wheels(12))
    install_driver(machine)
    module = machine.site / "solver/__init__.py"
    folder = machine.site / "nvidia/nvjitlink/lib"
    library = fake_library(
        module.with_name("libsolver.so"),
        "int solve() { return __nvJitLinkComplete_12_4(); }",
        *(folder / "libnvJitLink.so.12", f"-Wl,--enable-new-dtags,-rpath,{folder}"),
    )
    module.write_text("import ctypes\nctypes.CDLL(__path__[0] + '/libsolver.so')\n")
    install_package(machine, "solver", [module, library])
    old = fake_library(
        machine.home / "cuda-12.1/lib64/libnvJitLink.so.12",
        "int __nvJitLinkComplete_12_1() {}",
        "-Wl,--default-symver",
    )
    machine.variables["LD_LIBRARY_PATH"] = old.parent


@machine("project-gpu")
def project_gpu(machine):
    """The machine `project`, with a fake driver that has one sm_90 GPU."""
    project(machine)
    install_driver(machine)
