"""Reads the transcripts out of the manual's pages. docs/contributing.md describes their form."""

import re
from dataclasses import dataclass, field

from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

# A fenced block, with the comments that stand directly before it. A longer fence hides shorter ones.
BLOCK = re.compile(
    r"^(?P<markers>(?:<!-- [^\n]* -->\n+)*)(?P<fence>```+)(?P<language>[\w+]*)\n(?P<text>.*?)^(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)


@dataclass
class Command:
    text: str
    output: str
    needs_gpu: bool

    @property
    def fails(self):
        return self.text.endswith("# fails")


@dataclass
class File:
    name: str
    text: str


@dataclass
class Session:
    """The steps that one shell takes on one machine."""

    name: str
    machine: str
    steps: list = field(default_factory=list)

    @property
    def commands(self):
        return [step for step in self.steps if isinstance(step, Command)]


def commands_in(transcript, needs_gpu):
    # Output that no command stands before is compared with that of an empty command.
    before, *parts = COMMAND.split(transcript)
    parts = [":", before, *parts] if before else parts
    return [Command(*pair, needs_gpu) for pair in zip(parts[::2], parts[1::2], strict=True)]


def sessions_in(text, title):
    sessions = []
    for block in BLOCK.finditer(text):
        markers = dict(re.findall(r"<!-- (machine|file|gpu):? ?(\S*) -->", block["markers"]))
        if "machine" in markers:
            line = text.count("\n", 0, block.start()) + 1
            sessions.append(Session(f"{title}-{line}", markers["machine"]))
        if "file" in markers:
            steps = [File(markers["file"], block["text"])]
        elif block["language"] == "console":
            steps = commands_in(block["text"], "gpu" in markers)
        else:
            continue
        sessions = sessions or [Session(title, "none is named")]
        sessions[-1].steps += steps
    return sessions


def agrees(shown, real):
    """`...` stands for any text in its line, or alone on a line for any number of lines."""
    pattern = "".join(
        r"(?:.*\n)*?"
        if line.strip() == "..."
        else ".*".join(map(re.escape, line.rstrip().split("..."))) + "\n"
        for line in shown.splitlines()
    )
    lines = "".join(f"{line.rstrip()}\n" for line in real.splitlines())
    return re.fullmatch(pattern, lines) is not None
