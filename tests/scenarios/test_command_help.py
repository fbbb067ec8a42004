"""The command's help says what the argument parser does."""

import re
import shlex

import pytest
from harness import ROOT, SOFTCU, run

COMMANDS = ["find", "explain", "list", "compile", "run", "env", "build", "fix", "doctor", "compare"]
FLAG = r"(?<![\w-])--?[A-Za-z][\w-]*"


def help_of(*command):
    return run(SOFTCU, *command, "--help").stdout


def section(text, heading):
    return text.split(f"\n{heading}:\n")[1].split("\n\n")[0].splitlines()


def test_the_overview_has_a_line_for_each_command():
    overview = help_of()
    lines = section(overview, "Commands")
    assert [re.fullmatch(r"  (\w+)  +\w.*", line)[1] for line in lines] == COMMANDS
    assert re.findall(r'\{"(\w+)", help::', (ROOT / "src/cli/commands.cpp").read_text()) == COMMANDS
    assert max(map(len, overview.splitlines())) <= 80
    assert run(SOFTCU, "help").stdout == run(SOFTCU, "-h").stdout == overview


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_its_own_help(command):
    text = help_of(command)
    assert text.startswith(f"usage: softcu {command} ")
    assert max(map(len, text.splitlines())) <= 80
    assert run(SOFTCU, "help", command).stdout == run(SOFTCU, command, "-h").stdout == text


@pytest.mark.parametrize("command", COMMANDS)
def test_the_help_explains_exactly_the_flags_that_are_accepted(command):
    text = help_of(command)
    entries = [re.match(r"  (-.*?)  +\w", line) for line in section(text, "Options")]
    explained = {flag for entry in entries if entry for flag in re.findall(FLAG, entry[1])}
    parsed = re.findall(f'"({FLAG})"', (ROOT / "src/cli/arguments.cpp").read_text())

    def is_accepted(flag):
        # A flag that takes a value takes the first --help. The second keeps the command from running.
        result = run(SOFTCU, command, flag, "--help", "--help", code=None)
        return "unknown option" not in result.stderr

    assert set(filter(is_accepted, {*parsed, *explained})) == explained
    assert set(re.findall(FLAG, text.split("\n\n")[0])) == explained - {"-h", "--help"}


@pytest.mark.parametrize("command", COMMANDS)
def test_the_examples_are_accepted(command, tmp_path):
    examples = "\n".join(section(help_of(command), "Examples"))
    calls = [shlex.split(call) for call in re.findall(r"softcu ([^|)\n]*)", examples)]
    assert command in [words[0] for words in calls]
    # The folder is empty and so is PATH, so no program that an example names can start.
    variables = {"PATH": tmp_path, "SOFTCU_DISABLE": 1, "XDG_CACHE_HOME": tmp_path / "cache"}
    for words in calls:
        result = run(SOFTCU, *words, code=None, cwd=tmp_path, stdin="", **variables)
        assert result.returncode in (0, 1), result.stderr
