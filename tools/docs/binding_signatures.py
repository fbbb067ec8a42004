"""Appends the functions of softcu.bindings to docs/reference/bindings.md.

They come from the type stubs that the wheel ships. python/generate writes those without a compiler.
"""

import ast
import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from sphinx.application import Sphinx


def functions_in(module: Path, python: Path) -> Iterator[ast.FunctionDef]:
    """Yields the stub's own functions, and the handwritten ones that it imports and exports."""
    for statement in ast.parse(module.read_text("utf-8")).body:
        match statement:
            case ast.FunctionDef():
                yield statement
            case ast.ImportFrom(module=str(origin), names=[alias]) if alias.asname == alias.name:
                source = (python / origin.replace(".", "/")).with_suffix(".py")
                for definition in ast.parse(source.read_text("utf-8")).body:
                    if isinstance(definition, ast.FunctionDef) and definition.name == alias.name:
                        yield definition


def signature(function: ast.FunctionDef) -> str:
    result = ast.unparse(function.returns) if function.returns else "Any"
    # The stubs start their own type names with an underscore, so that they are not exported.
    text = f"{function.name}({ast.unparse(function.args)}) -> {result}"
    return textwrap.fill(re.sub(r"(?<![(\w])_(?!\w*:)", "", text), 90, subsequent_indent="    ")


def add_signatures(app: Sphinx, page: str, source: list[str]) -> None:
    if page != "docs/reference/bindings":
        return
    python = Path(app.srcdir, "python")
    output = Path(app.doctreedir, "generated")
    subprocess.run(
        [sys.executable, "-B", python / "generate", output],
        env={**os.environ, "PYTHONPATH": str(app.srcdir / "tools")},
        check=True,
        timeout=120,
    )
    for stub in sorted(output.glob("bindings/*.pyi")):
        lines = "\n".join(sorted(map(signature, functions_in(stub, python))))
        source[0] += f"\n## softcu.bindings.{stub.stem}\n\n```text\n{lines}\n```\n"


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_signatures)
