"""Runs every transcript of the manual, and compares the output that it shows with the real one."""

import importlib
from pathlib import Path

import pytest
from harness import ROOT, require_gpu
from machines import LARGE, MACHINES
from shell import Machine
from transcripts import PAGES, Command, agrees, sessions_in

for module in Path(__file__).parent.glob("*_machines.py"):
    importlib.import_module(module.stem)

pytestmark = pytest.mark.timeout(1800)


def cases(on_gpu):
    return [
        pytest.param(
            session, id=session.name, marks=[pytest.mark.large] * (session.machine in LARGE)
        )
        for page in PAGES
        for session in sessions_in(page.read_text(), str(page.relative_to(ROOT).with_suffix("")))
        if any(command.needs_gpu == on_gpu for command in session.commands)
    ]


def differences(session, folder, on_gpu):
    """On a GPU every step is taken, but the others' output is not compared: it shows no GPU."""
    machine = Machine(folder)
    if not on_gpu:
        machine.hide_the_hosts_cuda()
    MACHINES[session.machine](machine)
    steps = [step for step in session.steps if on_gpu or not getattr(step, "needs_gpu", False)]
    commands = [step for step in steps if isinstance(step, Command)]
    return "\n".join(
        f"$ {command.text}\n--- the manual shows:\n{command.output}--- it exits with {code} after:\n{real}"
        for command, (code, real) in zip(commands, machine.take(steps), strict=True)
        if command.needs_gpu == on_gpu
        and (bool(code) != command.fails or not agrees(command.output, real))
    )


@pytest.mark.parametrize("session", cases(on_gpu=False))
def test_transcript(session, tmp_path):
    if found := differences(session, tmp_path, on_gpu=False):
        pytest.fail(found, pytrace=False)


@pytest.mark.gpu
@pytest.mark.parametrize("session", cases(on_gpu=True))
def test_transcript_on_a_gpu(session, tmp_path):
    require_gpu()
    if found := differences(session, tmp_path, on_gpu=True):
        pytest.fail(found, pytrace=False)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_no_transcript_is_overlooked(page):
    """An indented fence, for one, would not be read."""
    text = page.read_text()
    read = sum(len(session.commands) for session in sessions_in(text, page.stem))
    examples = "".join(text.split("````")[1::2])
    prompts = [
        sum(line.lstrip().startswith("$ ") for line in each.splitlines())
        for each in (text, examples)
    ]
    assert read == prompts[0] - prompts[1]
