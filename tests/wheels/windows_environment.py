"""A Python environment under Wine, into which pip has installed the wheel for Windows."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nvidia_wheels
import real_packages
from wheel_targets import TARGETS

TARGET = TARGETS["cp312-win_amd64"]
WINE = "/usr/lib/wine/wine64"
SOURCES = Path(__file__).parent / "windows"
STEERING = r"SOFTCU_.*|CUDA_.*|PYTHON.*|VIRTUAL_ENV|CONDA_PREFIX"


def wheels(release, name, parts):
    return nvidia_wheels.site_packages(f"windows-{name}-{release}", release, parts, "win_amd64")


def native(path):
    return "Z:" + str(path).replace("/", "\\")


def shown(path):
    """As softcu writes a path."""
    return f"Z:{path}"


def execute(*command, code=0, cwd=None, **variables):
    """Under Wine, Python starts only if all three of its streams are pipes."""
    environment = {k: v for k, v in os.environ.items() if not re.fullmatch(STEERING, k)}
    result = subprocess.run(
        [str(word) for word in command],
        env=environment | {name: str(value) for name, value in variables.items()},
        cwd=cwd,
        input="",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=120,
    )
    assert code is None or result.returncode == code, f"{command}\n{result.stdout}{result.stderr}"
    return result


def mingw(*arguments, **options):
    return execute("x86_64-w64-mingw32-g++-posix", "-static", *arguments, **options)


def build_extension(name, folder, site_packages, *arguments):
    """Gives the extension module that is made from a Cython file in SOURCES."""
    translated, extension = folder / f"{name}.cpp", folder / f"{name}.pyd"
    cython = [sys.executable, "-m", "cython", "-3", "--cplus", f"-I{site_packages}"]
    tools = real_packages.installed("cython==3.3.2")
    execute(*cython, SOURCES / f"{name}.pyx", "-o", translated, PYTHONPATH=tools)
    python = TARGET.interpreter().parent
    inputs = [f"-I{python}/include", translated, python / "python312.dll"]
    mingw("-shared", *inputs, *arguments, "-o", extension)
    return extension


def _link_or_copy(source, destination):
    try:
        os.link(source, destination)
    except FileExistsError:
        pass  # Writing to it would change the downloaded file that it is a link to.
    except OSError:
        shutil.copy2(source, destination)


class Environment:
    def __init__(self, folder):
        self.folder = folder
        self.site = folder / "Lib/site-packages"
        self.interpreter = folder / "Scripts/python.exe"
        python = TARGET.interpreter()
        execute(WINE, python, "-m", "venv", "--without-pip", native(folder))
        # Use this machine's pip, since one that runs under Wine sometimes hangs.
        tags = ["--platform", TARGET.platform.tag, "--python-version", TARGET.python]
        options = ["--no-deps", "--no-compile", "--target", self.site]
        nvidia_wheels.pip("install", *tags, *options, TARGET.wheel())

    def add(self, site_packages):
        shutil.copytree(site_packages, self.site, dirs_exist_ok=True, copy_function=_link_or_copy)

    def python(self, *arguments, **options):
        return execute(WINE, self.interpreter, "-X", "utf8", *arguments, cwd=self.folder, **options)

    def run(self, program, **options):
        """Gives the lines that the program prints."""
        return self.python("-c", program, **options).stdout.splitlines()

    def softcu(self, *arguments, **options):
        return execute(
            WINE, self.interpreter, "-m", "softcu", *arguments, cwd=self.folder, **options
        )
