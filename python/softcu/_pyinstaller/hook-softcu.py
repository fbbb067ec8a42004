"""Tells PyInstaller what it cannot see: modules imported by name, and the files that they open."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent


def files(*patterns: str) -> list[Path]:
    return [path.relative_to(PACKAGE.parent) for each in patterns for path in PACKAGE.glob(each)]


def with_folders(*patterns: str) -> list[tuple[str, str]]:
    return [(str(PACKAGE.parent / path), str(path.parent)) for path in files(*patterns)]


hiddenimports = [
    ".".join(path.with_suffix("").parts).removesuffix(".__init__")
    for path in files("*.py", "bindings/**/*.py", "pathfinder/*.py")
    if path.name != "__main__.py"
]
datas = with_folders("bindings/*.entries", "_static_runtime.license.txt")
binaries = with_folders("_static_runtime.so", "bin/softcu*")
