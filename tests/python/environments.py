"""A new virtual environment that has softcu, into which a test links packages."""

import json
import sys
import textwrap
from pathlib import Path

import softcu
from support import execute


class Environment:
    def __init__(self, folder, **variables):
        execute(sys.executable, "-m", "venv", "--without-pip", folder)
        self.folder = folder
        self.variables = variables
        self.site = next(folder.glob("lib/python3*/site-packages"))
        (self.site / "softcu").symlink_to(softcu.__path__[0])

    def link(self, site_packages):
        for child in Path(site_packages).iterdir():
            if not (self.site / child.name).exists():
                (self.site / child.name).symlink_to(child)

    def python(self, *arguments, **options):
        command = self.folder / "bin/python", *arguments
        return execute(*command, cwd=self.folder, **self.variables | options)

    def run(self, code, **options):
        result = self.python("-X", "dev", "-c", textwrap.dedent(code), **options)
        assert result.stderr == ""
        return result.stdout.strip()

    def fix(self, *arguments, code=0, **options):
        result = self.python("-m", "softcu", "fix", *arguments, check=False, **options)
        assert result.returncode == code and "Traceback" not in result.stderr, result.stderr
        return result

    def statuses(self, *arguments, **options):
        packages = json.loads(self.fix("--json", *arguments, **options).stdout)["packages"]
        return {package["name"]: package["status"] for package in packages}

    def files(self):
        paths = [path for path in self.site.rglob("*") if "__pycache__" not in path.parts]
        return {path: path.is_file() and path.read_bytes() for path in paths}
