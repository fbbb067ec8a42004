"""Runs Python in a new process, since a process chooses its CUDA libraries only once."""

import os
import subprocess
import sys
import sysconfig
import textwrap
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
MODULES = ("driver", "runtime", "nvrtc", "nvvm", "nvjitlink", "nvfatbin", "cufile", "nvml")
IS_FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))

# No machine has this major, so no shared runtime is usable.
WITHOUT_SHARED_RUNTIME = {"SOFTCU_CUDA_MAJOR": 98}

# Values, sizes and behaviour change between releases of cuda.bindings, and softcu follows the
# newest.
needs_newest_peer = pytest.mark.skipif(
    sys.version_info < (3, 11), reason="the newest cuda.bindings needs Python 3.11"
)


def wheels(major):
    """A folder of NVIDIA's wheels, which run.sh has installed."""
    folder = ROOT / ".deps" / f"python-cuda{major}"
    assert folder.is_dir(), "run tests/python/run.sh"
    return folder.resolve()


def environment(path=(), **variables):
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith("SOFTCU_")
    }
    folders = [*map(str, path), *filter(None, [os.environ.get("PYTHONPATH")])]
    changes = {name: str(value) for name, value in variables.items()}
    return inherited | {"PYTHONPATH": os.pathsep.join(folders)} | changes


def execute(*command, check=True, cwd=None, **variables):
    result = subprocess.run(
        list(map(str, command)),
        env=environment(**variables),
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=110,
    )
    assert not check or result.returncode == 0, result.stdout[-2000:] + result.stderr
    return result


def run(code, **options):
    return execute(sys.executable, "-X", "faulthandler", "-c", textwrap.dedent(code), **options)


def scenario(name, *arguments, **options):
    script = HERE / "scenarios" / f"{name}.py"
    result = execute(sys.executable, "-X", "faulthandler", script, *arguments, **options)
    lines = result.stdout.splitlines()
    assert lines
    return lines


def undocumented(differences):
    """Those of the differences from cuda.bindings that the manual does not list."""
    manual = (ROOT / "docs" / "python-compatibility.md").read_text()
    section = manual.partition("## Names, values and layouts")[2].partition("\n## ")[0]
    return {name: detail for name, detail in differences.items() if f"`{name}`" not in section}
