"""The files that hold an environment's fixes. docs/fix.md has their format."""

from __future__ import annotations

import contextlib
import os
import py_compile
import re
import shutil
import site
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from softcu import Error, _native
from softcu._fix import hook, sharing

FORMAT = 1
HEADING = "# softcu fixes, format"
LARGEST_INDEX = 1 << 20
NAME = re.compile(r"\w[\w.-]*")

# The comment comes last, so that a file which was cut short most likely still has its whole code.
START_FILE = f"""\
import sys; exec("try: import {hook.STORE}; {hook.STORE}.install()\\nexcept Exception: pass")
# `softcu fix` wrote this file, and the folder {hook.STORE} beside it. Together they have softcu
# load a package's CUDA libraries when that package is imported. `softcu fix --undo` removes both.
# They do nothing once softcu is uninstalled, and can then be deleted by hand.
""".encode()


def site_folder() -> Path:
    """Where pip installs for this Python: the user's own folder, if softcu came from there."""
    if site.ENABLE_USER_SITE and Path(__file__).is_relative_to(site.getusersitepackages()):
        return Path(site.getusersitepackages())
    return Path(sysconfig.get_path("purelib"))


def normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _replace(path: Path, content: bytes) -> None:
    """Replaces a file atomically, since another Python may start and read it at any moment."""
    # The name has no leading dot. Samba and Wine would mark such a file as hidden, and Python skips
    # a hidden .pth file.
    staged = path.with_name(f"{path.name}.new")
    try:
        with staged.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        # Whoever can use the environment needs its fixes, whatever this user's umask is.
        staged.chmod(path.parent.stat().st_mode & 0o666)
        sharing.replace(staged, path)
    finally:
        staged.unlink(missing_ok=True)


class Store:
    def __init__(self) -> None:
        self.site = site_folder()
        self.folder = self.site / hook.STORE
        self.start_file = self.site / "softcu-fixes.pth"
        self.index = self.folder / "fixes.txt"
        self.hook = self.folder / "__init__.py"

    def read(self) -> dict[str, list[str]]:
        """Maps each fixed package to its top-level modules: none, if the index is damaged."""
        fixes: dict[str, list[str]] = {file.stem: [] for file in self.folder.glob("*.json")}
        if not self.index.is_file() or self.index.stat().st_size > LARGEST_INDEX:
            return fixes
        heading, *rows = self.index.read_bytes().decode(errors="replace").splitlines() or [""]
        if (found := re.search(rf"{HEADING} (\d{{1,9}})", heading)) and int(found[1]) > FORMAT:
            raise Error(f"a later softcu wrote {self.index}", "upgrade softcu")
        for package, *modules in filter(None, map(str.split, rows)):
            if NAME.fullmatch(package) and modules and all(map(str.isidentifier, modules)):
                fixes[package] = modules
        return fixes

    def starts_with_python(self) -> bool:
        """Whether the hook ran when this process started, and so will in other processes too."""
        return hasattr(sys.modules.get(hook.STORE), "install")

    @contextlib.contextmanager
    def changing(self) -> Iterator[dict[str, list[str]]]:
        """Yields the current fixes, and holds the lock that keeps other commands out."""
        try:
            with sharing.locked(self.site):
                yield self.read()
        except OSError as error:
            raise self.unwritable(error.strerror or str(error)) from None

    def unwritable(self, reason: str) -> Error:
        return Error(
            f"cannot write to {self.site}: {reason}",
            "run this as the environment's owner, or use softcu.prepare or softcu run instead",
        )

    def add(self, packages: list[_native.Needs]) -> None:
        with self.changing() as fixes:
            before = set(self.folder.glob("*"))
            try:
                self.folder.mkdir(exist_ok=True)
                self.folder.chmod(self.site.stat().st_mode & 0o7777)
                for needs in packages:
                    _replace(self.folder / f"{needs.name}.json", needs.to_json())
                    for known in matching(fixes, needs.name, needs.modules):
                        del fixes[known]
                    fixes[needs.name] = [each for each in needs.modules if each.isidentifier()]
                _replace(self.hook, Path(hook.__file__).read_bytes())
                py_compile.compile(str(self.hook), doraise=True)
                _replace(self.start_file, START_FILE)
                self._commit(fixes)
            except OSError:
                for file in set(self.folder.glob("*.json")) - before:
                    file.unlink()
                if not before:
                    self._erase()
                raise

    def remove(self, names: list[str]) -> None:
        with self.changing() as fixes:
            if kept := {name: modules for name, modules in fixes.items() if name not in names}:
                self._commit(kept)
            else:
                self._erase()

    def _commit(self, fixes: dict[str, list[str]]) -> None:
        rows = [" ".join([name, *modules]) for name, modules in sorted(fixes.items()) if modules]
        _replace(self.index, "\n".join([f"{HEADING} {FORMAT}", *rows, ""]).encode())
        for file in self.folder.glob("*.json"):
            if file.stem not in fixes:
                file.unlink()

    def _erase(self) -> None:
        if self.start_file.exists():
            self.start_file.unlink()
        if self.folder.exists():
            shutil.rmtree(self.folder)


def matching(fixes: dict[str, list[str]], name: str, modules: list[str]) -> list[str]:
    """The stored fixes for a package, which goes by its distribution's name or its import name.

    The two may differ: onnxruntime-gpu is imported as onnxruntime.
    """
    return [
        known
        for known, its_modules in fixes.items()
        if normalised(known) == normalised(name) or name in its_modules or known in modules
    ]
