"""Runs a session's steps in one bash, on a machine that a test has laid out."""

import json
import os
import re
import shlex
import stat
import sys
from pathlib import Path

import softcu
from harness import has_gpu, require, run
from transcripts import File

NATIVE_COMMAND = Path(softcu.__path__[0]) / "bin/softcu"
END_OF_STEP = "\n\x1e"
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/usr/sbin:/bin:/sbin"


class Machine:
    """A home folder, some variables, and changes to the system's folders that only its shell sees."""

    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "home"
        self.home.mkdir()
        self.venv = self.home / "venv"
        self.site = self.venv / "lib/python{}.{}/site-packages".format(*sys.version_info)
        self.variables = {
            "HOME": self.home,
            "PATH": f"{Path(sys.base_prefix, 'bin')}:{SYSTEM_PATH}",
            "XDG_CACHE_HOME": self.home / ".cache",
            "LIBRARY_PATH": "",
            "MAKELEVEL": "",
            "MAKEFLAGS": "",
            "LC_ALL": "C.UTF-8",
            "PYTHONUNBUFFERED": 1,
        }
        # The manual's paths, for those that differ from one run to the next.
        self.shown_as = {str(self.home): "/home/me"}
        self.layers = {}

    def system_folder(self, folder):
        """What a test puts in the folder that this returns appears in the system's `folder`."""
        layer = self.folder / "layers" / str(len(self.layers))
        layer = self.layers.setdefault(Path(folder).resolve(), layer)
        layer.mkdir(parents=True, exist_ok=True)
        return layer

    def hide(self, path):
        whiteout = self.system_folder(path.parent) / path.name
        if not whiteout.exists():
            os.mknod(whiteout, stat.S_IFCHR, 0)

    def files_of_cuda(self):
        listing = run(*self.start(), NATIVE_COMMAND, "list", "--json", **self.variables).stdout
        installations = json.loads(listing)["installations"]
        paths = {Path(each["path"]) for at in installations for each in at["components"]}
        return {path for path in paths if not path.is_dir()}

    def hide_the_hosts_cuda(self):
        """The manual shows the same output, whichever toolkits and drivers the host has."""
        require(not has_gpu(), "the doctor would see this machine's GPU in /proc and /sys")
        for toolkit in *Path("/usr/local").glob("cuda*"), *Path("/opt").glob("cuda*"):
            self.hide(toolkit)
        # Hiding a file brings its other names to light, as links that lead nowhere.
        hidden = set()
        while paths := self.files_of_cuda() - hidden:
            hidden |= paths
            for path in paths:
                self.hide(path)
        # cuFile wants udev's database, which a container lacks.
        if Path("/run/udev/data").exists():
            self.hide(Path("/run/udev/data"))

    def start(self):
        """The start of a command line, whose rest sees the changes to the system's folders."""
        if not self.layers:
            return []
        mounts = "".join(
            shlex.join(["mount", "-t", "overlay", "-o", f"lowerdir={layer}:{at}", "none", str(at)])
            + " && "
            for at, layer in sorted(self.layers.items())
        )
        start = ["unshare", "-rm", "sh", "-c", f'{mounts}exec "$@"', "sh"]
        can_mount = run(*start, "true", code=None).returncode == 0
        require(can_mount, "cannot mount an overlay", "SOFTCU_REQUIRE_NAMESPACES")
        return start

    def as_shown(self, text):
        for real in sorted(self.shown_as, key=len, reverse=True):
            text = text.replace(real, self.shown_as[real])
        return re.sub(r"/python3\.\d+t?/", "/python3.11/", text)

    def take(self, steps):
        """Gives each command's exit code and output."""
        script = ["exec 2>&1 </dev/null"]
        for step in steps:
            if isinstance(step, File):
                name, text = shlex.quote(step.name), shlex.quote(step.text)
                script.append(f'mkdir -p "$(dirname {name})" && printf %s {text} >{name}')
            else:
                # The exit code is put back, since the next command may look at it.
                script += [
                    step.text.replace("/home/me", str(self.home)),
                    f"code=$?; printf '{END_OF_STEP}%d\\n' $code; (exit $code)",
                ]
        (self.folder / "script").write_text("\n".join(script))
        command = *self.start(), "bash", self.folder / "script"
        output = run(*command, cwd=self.home, code=None, seconds=1500, **self.variables).stdout
        output = re.sub(r"(?m)^\S+/script: line \d+:", "bash:", output)
        parts = re.split(rf"{END_OF_STEP}(\d+)\n", self.as_shown(output))
        return list(zip(map(int, parts[1::2]), parts[:-1:2], strict=True))
