"""Each Linux wheel of `make wheels`, installed away from the checkout, and on the oldest system of its tag."""

import os
import sys
import zipfile

import conda_packages
import cross_wheels
import nvidia_wheels
import pytest
from harness import ROOT, assert_free_of_cuda, run
from wheel_targets import TARGETS

LINUX = [target for target in TARGETS.values() if not target.platform.is_windows]
X86_64 = [target for target in LINUX if target.platform.processor == "x86_64"]
ARM = TARGETS["cp312-manylinux_2_28_aarch64"]
OLDEST = TARGETS["cp312-manylinux_2_28_x86_64"]
TESTS = ROOT / "tests/python"
NO_DRIVER = {"SOFTCU_CUDA_PATH": "/no/driver"}

# With no shared runtime on the path, the wheel's static one answers.
WORK = """
import softcu, softcu.jit
from softcu.bindings import nvrtc, runtime
assert b".entry k(" in softcu.jit.compile('extern "C" __global__ void k() {}', arch="compute_80").code
print(nvrtc.nvrtcVersion()[1], runtime.cudaGetDeviceCount()[0].name, softcu.features()["static_runtime"])
print(*{line.split("/")[-1].strip() for line in open("/proc/self/maps") if "libc-" in line or "stdc++" in line})
"""


def named(targets):
    return pytest.mark.parametrize("target", targets, ids=lambda target: target.name)


def unpacked(target, folder):
    tags = ["--platform", target.platform.tag, "--python-version", target.python]
    nvidia_wheels.pip("install", "--no-deps", *tags, "--target", folder, target.wheel())
    return folder


def compilers():
    return nvidia_wheels.site_packages("cuda-nvrtc-13.0", "13.0", ["cuda-nvrtc"])


@named(LINUX)
def test_auditwheel_confirms_the_tag(target):
    verdict = " ".join(
        run(sys.executable, "-m", "auditwheel", "show", target.wheel()).stdout.split()
    )
    tag = verdict.partition('platform tag: "manylinux_2_')[2].partition('"')[0]
    assert int(tag.partition("_")[0]) <= 28 and tag.endswith(target.platform.processor), verdict
    with zipfile.ZipFile(target.wheel()) as wheel:
        assert (
            len([name for name in wheel.namelist() if "/_native." in name and name.endswith(".so")])
            == 1
        )


@named(X86_64)
def test_it_passes_the_tests_that_need_no_peer(target, tmp_path):
    python = tmp_path / "venv/bin/python"
    run(target.interpreter(), "-m", "venv", tmp_path / "venv")
    run(
        python,
        "-m",
        "pip",
        "install",
        "-q",
        target.wheel(),
        "pytest==9.2.0",
        "pytest-timeout==2.4.0",
    )
    files = [TESTS / f"test_{name}.py" for name in ("calls", "libraries", "lifetimes", "threads")]
    options = ["-q", "--timeout=120", "-p", "no:cacheprovider", "-m", "not (gpu or large)"]
    options += ["-k", "not under_cuda_bindings"]
    seconds = 60 if target.python.endswith("t") else 1
    run(python, "-m", "pip", "install", "-q", "--only-binary=:all:", "numpy")
    run(python, "-m", "pytest", *options, *files, cwd=tmp_path, SOFTCU_TEST_THREAD_SECONDS=seconds)
    compiled = run(python, "-c", WORK, cwd=tmp_path, PYTHONPATH=compilers(), **NO_DRIVER).stdout
    assert compiled.startswith("13 cudaErrorInsufficientDriver True")


def assert_works_on_the_old_system(command, *folders, **variables):
    path = os.pathsep.join(map(str, folders))
    lines = run(*command, "-c", WORK, PYTHONPATH=path, **NO_DRIVER, **variables).stdout.splitlines()
    assert lines[0] == "13 cudaErrorInsufficientDriver True"
    assert set(lines[1].split()) == {"libc-2.28.so", "libstdc++.so.6.0.25"}


def old_loader():
    prefix = OLDEST.platform.sysroot()
    libraries = prefix / "x86_64-conda-linux-gnu/sysroot/lib64"
    return [
        libraries / "ld-2.28.so",
        "--inhibit-cache",
        "--library-path",
        f"{libraries}:{prefix}/lib",
    ]


def test_it_runs_on_glibc_2_28(tmp_path):
    site = unpacked(OLDEST, tmp_path)
    # Conda's Python would bring its own, newer, C++ runtime.
    runtime = " ".join(
        f"{OLDEST.platform.sysroot().name}/lib/{name}"
        for name in ("libgcc_s.so.1", "libstdc++.so.6")
    )
    start = ["env", "-C", nvidia_wheels.DEPS, f"LD_PRELOAD={runtime}", *old_loader()]
    assert_works_on_the_old_system([*start, OLDEST.interpreter()], site, compilers())
    assert (
        "libnvrtc"
        in run(
            *old_loader(), site / "softcu/bin/softcu", "find", "nvrtc", PYTHONPATH=compilers()
        ).stdout
    )


def oldest_compiler(tmp_path):
    """The start of a command line for GCC 8, with binutils 2.31 and glibc 2.28."""
    compiler = "bin/x86_64-conda-linux-gnu-g++"
    packages = ["gxx_impl_linux-64=8.5", "gcc_impl_linux-64=8.5", "libgcc-devel_linux-64=8.5"]
    tools = conda_packages.environment("conda-oldest-gcc", [*packages, "--no-deps"], compiler)
    # Conda would not put these two into one environment.
    packages = ["binutils_impl_linux-64=2.31", "--no-deps"]
    binutils = conda_packages.environment(
        "conda-oldest-binutils", packages, "bin/x86_64-conda-linux-gnu-ld"
    )
    for name in "as", "ld":
        (tmp_path / name).symlink_to(binutils / f"bin/x86_64-conda-linux-gnu-{name}")
    # That linker cannot read the debugging sections of conda's libgcc.
    run("objcopy", "--strip-debug", next(tools.rglob("libgcc.a")), tmp_path / "libgcc.a")
    prefix = OLDEST.platform.sysroot()
    target = prefix / "x86_64-conda-linux-gnu"
    headers = target / "include/c++/8.5.0"
    flags = [
        f"--sysroot={target}/sysroot",
        f"-I{headers}",
        f"-I{headers}/{target.name}",
        f"-L{prefix}/lib",
    ]
    # Conda's own specs name its prefix without quotes, which fails where that has a space.
    (tmp_path / "plain.specs").write_text(run(tools / compiler, "-dumpspecs").stdout)
    flags += [f"-B{tmp_path}", f"-specs={tmp_path}/plain.specs", f"-Wl,--sysroot={target}/sysroot"]
    assert " 2.31" in run(tools / compiler, *flags, "-Wl,--version").stdout
    return [tools / compiler, *flags]


def test_its_archives_link_with_gcc_8_and_glibc_2_28(tmp_path):
    softcu = unpacked(OLDEST, tmp_path / "site") / "softcu"
    source = """#include <softcu/doctor.hpp>
    #include <softcu/jit.hpp>
    extern "C" int nvrtcVersion(int*, int*);
    int main(int count, char**) {
      if (count > 1) softcu::doctor::examine();
      int major = 0, minor = 0;
      return softcu::jit::compile("__global__ void k() {}") && nvrtcVersion(&major, &minor) == 0 ? major : 1;
    }"""
    archives = [*softcu.glob("lib/libsoftcu_link13_*.a"), *softcu.glob("lib/libsoftcu_link_*.a")]
    every = [f"-Wl,--undefined=softcu_api_of_{each.stem.split('_', 2)[2]}" for each in archives]
    flags = [
        f"-I{softcu}/include",
        *every,
        *archives,
        softcu / "lib/libsoftcu.a",
        "-ldl",
        "-pthread",
    ]
    run(
        *oldest_compiler(tmp_path),
        "-std=c++17",
        "-xc++",
        "-",
        "-xnone",
        *flags,
        "-o",
        tmp_path / "app",
        stdin=source,
    )
    assert_free_of_cuda(tmp_path / "app")
    run(*old_loader(), tmp_path / "app", code=13, PYTHONPATH=compilers(), **NO_DRIVER)


def test_arm_under_qemu_on_glibc_2_28(tmp_path):
    root = ARM.platform.sysroot() / "aarch64-conda-linux-gnu"
    (tmp_path / "old").symlink_to(root)  # The loader splits LD_PRELOAD at spaces.
    emulator = [
        "qemu-aarch64",
        "-L",
        root / "sysroot",
        "-E",
        f"LD_PRELOAD={tmp_path}/old/lib/libstdc++.so.6",
    ]
    python = [
        *emulator,
        "-E",
        f"LD_LIBRARY_PATH={ARM.interpreter().parent.parent}/lib",
        ARM.interpreter(),
    ]
    site = unpacked(ARM, tmp_path / "site")
    assert_works_on_the_old_system(python, site, cross_wheels.site_packages("aarch64", "13.0"))

    # The calls themselves, on the fakes, which `cc` must build for Arm.
    (tmp_path / "cc").write_text('#!/bin/sh\nexec aarch64-linux-gnu-gcc "$@"')
    (tmp_path / "cc").chmod(0o755)
    script = f"import conftest, pathlib; conftest.build_fakes(pathlib.Path('{tmp_path}'), ())"
    run(sys.executable, "-c", script, cwd=TESTS, PATH=f"{tmp_path}:{os.environ['PATH']}")
    stress = [TESTS / "scenarios/many_threads.py", 1]
    assert run(*python, *stress, PYTHONPATH=site, SOFTCU_CUDA_PATH=tmp_path).stdout == "GIL on\n"
