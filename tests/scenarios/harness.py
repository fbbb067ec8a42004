"""Runs programs in an environment that the test decides."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from api_tables import rows

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SOFTCU_BUILD_FOLDER", ROOT / "build-develop"))
PREFIX = BUILD / "prefix"
SOFTCU = BUILD / "bin/softcu"
FAKES = BUILD / "fakes"

STEERING = r"SOFTCU_.*|CUDA_(HOME|PATH)|LD_LIBRARY_PATH|PYTHONPATH|VIRTUAL_ENV|CONDA_PREFIX"


def run(*command, code=0, cwd=None, stdin=None, inherit=False, seconds=600, **variables):
    """Checks the exit code. Variables that steer the search are dropped, unless `inherit`."""
    environment = {k: v for k, v in os.environ.items() if inherit or not re.fullmatch(STEERING, k)}
    environment |= {name: str(value) for name, value in variables.items()}
    result = subprocess.run(
        [str(word) for word in command],
        env=environment,
        cwd=cwd,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=seconds,
    )
    assert code is None or result.returncode == code, f"{command}\n{result.stdout}{result.stderr}"
    return result


def needed_by(binary):
    return re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "-d", binary).stdout)


def assert_free_of_cuda(binary):
    assert not [name for name in needed_by(binary) if re.match("lib(cu|nv|nccl|npp)", name)]
    symbols = run("nm", "--dynamic", "--format=just-symbols", binary).stdout.split()
    assert not [name for name in symbols if re.match(r"_*(cu|nv|nccl)[a-z]*[A-Z]|.*softcu", name)]


def loaded_paths(trace):
    """The files that a SOFTCU_DEBUG trace says were opened."""
    return re.findall(r"^softcu: loading (/.*)$", trace, re.MULTILINE)


def copy_of_the_tree(folder):
    unwanted = {".git", ".deps", *(path.name for path in ROOT.glob("build*"))}
    shutil.copytree(ROOT, folder, ignore=lambda at, _: unwanted if at == str(ROOT) else ())
    (folder / ".deps").symlink_to(ROOT / ".deps")
    return folder


def fake_library(path, source="", *flags):
    """Builds a library whose soname is its file name, with too much code to pass for a stub."""
    path.parent.mkdir(parents=True, exist_ok=True)
    compiler = ["gcc", "-w", "-shared", "-fPIC", f"-Wl,-soname,{path.name}", "-o", path]
    run(*compiler, "-xc", "-", "-xnone", *flags, stdin=f'asm(".text\\n.skip 65536"); {source}')
    return path


def fake_driver(folder, cuda=13000, gpus=(90,)):
    """A driver that suffices for the doctor's probe, with one GPU for each of `gpus`.

    It honours a CUDA_VISIBLE_DEVICES that names one device.
    """
    source = f"""char* getenv();
    static int all[] = {{{", ".join(map(str, gpus))}}};
    static char* visible() {{ return getenv("CUDA_VISIBLE_DEVICES"); }}
    int cuInit() {{ return 0; }}
    int cuDriverGetVersion(int* number) {{ *number = {cuda}; return 0; }}
    int cuDeviceGetCount(int* count) {{ *count = visible() ? 1 : {len(gpus)}; return 0; }}
    int cuDeviceGet(int* device, int at) {{ *device = visible() ? atoi(visible()) : at; return 0; }}
    int cuDeviceGetAttribute(int* value, int what, int device) {{
      *value = what == 75 ? all[device] / 10 : all[device] % 10; return 0; }}"""
    return fake_library(folder / "libcuda.so.1", source).parent


def link_program(source, output, archive, *flags, build=BUILD):
    """A relinked C program, which may call functions without declaring them."""
    libraries = [f"-L{build}/lib", f"-lsoftcu_{archive}", "-lsoftcu", "-lstdc++", "-o", output]
    source = f"char* softcu_last_error(); {source}"
    run("gcc", "-w", "-std=gnu99", "-xc", "-", "-xnone", *flags, *libraries, stdin=source)
    return output


def place_for_fake(api, major, folder):
    """Where to put a fake of an API's library, so that softcu takes it for one of that major."""
    numbers = dict(rows(api.table, "SONAME") + rows(api.overlay, "SONAME"))
    number = numbers.get(str(major)) or max(numbers.values())
    name = "nvidia-ml" if api.name == "nvml" else api.component
    # A wheel's folder shows the CUDA major even for a library whose name does not.
    path = folder / f"site-packages/nvidia/cu{major}/lib/lib{name}.so.{number}"
    path.parent.mkdir(parents=True)
    return path, {"SOFTCU_CUDA_PATH": "/no/driver", f"SOFTCU_{api.component.upper()}_PATH": path}


def require(condition, reason, variable="CI"):
    """Skips the test, or fails it if `variable` says that this machine must meet the condition."""
    if not condition:
        is_required = os.environ.get(variable, "").lower() not in ("", "0", "false", "no", "off")
        (pytest.fail if is_required else pytest.skip)(reason)


def has_gpu():
    return any(Path("/dev").glob("nvidia[0-9]*")) or Path("/dev/dxg").exists()


def require_gpu():
    require(has_gpu(), "needs a GPU", "SOFTCU_REQUIRE_GPU")
