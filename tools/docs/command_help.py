"""Appends the command's own --help texts to docs/reference/command.md."""

import re
import subprocess

from sphinx.application import Sphinx
from sphinx.errors import ExtensionError


def help_of(app: Sphinx, *command: str) -> str:
    words = [app.config.softcu_command, *command, "--help"]
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True, timeout=60).stdout


def add_help(app: Sphinx, page: str, source: list[str]) -> None:
    if page != "docs/reference/command":
        return
    overview = help_of(app)
    # The list of commands ends at the next line that is not indented, such as "Exit codes:".
    listed = re.search(r"^Commands:\n((?: .*\n|\n)+)", overview, flags=re.MULTILINE)
    names = re.findall(r"^  ([a-z-]+)  ", listed[1] if listed else "", flags=re.MULTILINE)
    if not names:
        raise ExtensionError(f'softcu --help lists nothing under "Commands:":\n{overview}')
    texts = {"softcu": overview} | {f"softcu {name}": help_of(app, name) for name in names}
    for heading, text in texts.items():
        source[0] += f"\n## {heading}\n\n```text\n{text}```\n"


def setup(app: Sphinx) -> None:
    app.add_config_value("softcu_command", "softcu", "env")
    app.connect("source-read", add_help)
