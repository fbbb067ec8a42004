"""Slow commands show one line of progress on a terminal, and leave nothing of it behind."""

import fcntl
import os
import pty
import re
import select
import shutil
import struct
import subprocess
import termios

import pytest
from harness import FAKES, ROOT, SOFTCU, fake_library, run

COLUMNS = 60
AWKWARD = "a\x1b[2J\n" + "é漢" * 20 + ".json"


def on_a_terminal(*command, cwd, **variables):
    """All that a command writes, where its stdout and its stderr are the same terminal."""
    reader, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, COLUMNS, 0, 0))
    environment = {"PATH": os.environ["PATH"]} | {k: str(v) for k, v in variables.items()}
    streams = {"stdin": subprocess.DEVNULL, "stdout": terminal, "stderr": terminal}
    process = subprocess.Popen(list(map(str, command)), cwd=cwd, env=environment, **streams)
    os.close(terminal)
    written = b""
    try:
        while select.select([reader], [], [], 120)[0]:
            written += os.read(reader, 65536)
    except OSError:
        pass  # This is how Linux says that the terminal's last user has closed it.
    finally:
        os.close(reader)
        process.kill()
        process.wait()
    return written.decode().replace("\r\n", "\n")


def screen_after(written):
    """The text that stays visible. A carriage return lets later text overwrite a line's start."""
    lines = []
    for line in written.split("\n"):
        visible = ""
        for piece in line.split("\r"):
            visible = piece + visible[len(piece) :]
        lines.append(visible.rstrip())
    return "\n".join(lines)


def steps_in(written):
    return re.findall(r"\r(\[\d+ s\] [^\r]*)", written)


@pytest.fixture
def slowly(wheels, tmp_path):
    """Gives a command line for softcu, in which the first opening of one file takes two seconds."""
    fake_library(tmp_path / "site/speech/ops.so")
    (tmp_path / "site/speech/__init__.py").touch()
    (tmp_path / "k.cu").write_text('#include "k.h"')
    (tmp_path / "k.h").write_text("__global__ void k() {}")
    for name in "a.json", AWKWARD:
        shutil.copy(ROOT / "tests/fixtures/report-schema-1.json", tmp_path / name)

    def command(file, *words):
        delay = ["-e", "inject=openat:delay_exit=2000000:when=1", "-P", tmp_path / file]
        return ["strace", "--quiet=all", "-o", os.devnull, *delay, SOFTCU, *words]

    return command


@pytest.fixture
def machine(wheels, tmp_path):
    return {
        "cwd": tmp_path,
        "PYTHONPATH": f"{tmp_path}/site:{wheels('12.9')}",
        "SOFTCU_CUDA_PATH": FAKES / "driver",
        "XDG_CACHE_HOME": tmp_path / "cache",
        "NO_COLOR": 1,
    }


@pytest.mark.parametrize(
    ("file", "words", "step"),
    [
        ("site/speech/ops.so", "doctor speech --no-probes", "reading the package speech"),
        ("site/speech/ops.so", "env --for speech", "reading the package speech"),
        ("site/speech/ops.so", "run --for speech -- echo started", "reading the package speech"),
        ("site/speech/ops.so", "run -- python3 -c print(1)", "reading the packages in /"),
        ("site", "env --toolkit", "setting up a CUDA toolkit"),
        ("k.h", "compile {}/k.cu", "compiling k.cu"),
        ("a.json", "compare {}/a.json missing.json", "reading /"),
    ],
)
def test_slow_work_shows_a_line_and_erases_it(slowly, machine, tmp_path, file, words, step):
    words = [word.format(tmp_path) for word in words.split()]
    written = on_a_terminal(*slowly(file, *words), **machine)
    assert any(step in each for each in steps_in(written)), written
    unshown = on_a_terminal(SOFTCU, *words, **machine, TERM="dumb")
    assert written.rpartition("\r")[2] == unshown, "nothing is printed until the line is gone"
    assert screen_after(written) == screen_after(unshown)


def test_a_probe_that_hangs_is_named_while_the_seconds_pass(machine, tmp_path):
    source = (
        "int cuInit() { return pause(); } int cuDriverGetVersion(int* n) { *n = 12040; return 0; }"
    )
    machine["SOFTCU_CUDA_PATH"] = fake_library(tmp_path / "driver/libcuda.so.1", source)
    written = on_a_terminal(SOFTCU, "doctor", "--timeout", 3, **machine)
    assert len([each for each in steps_in(written) if 'running the probe "driver"' in each]) > 1
    assert screen_after(written).startswith("verdict: ")


def test_a_long_and_awkward_name_stays_on_one_line(slowly, machine, tmp_path):
    command = slowly(AWKWARD, "compare", AWKWARD)
    command[1:1] = ["-P", AWKWARD]  # strace compares paths as the program spells them.
    written = on_a_terminal(*command, **machine)
    assert "reading a\\x1b[2J é漢" in steps_in(written)[0]
    assert max(len(each.encode()) for each in steps_in(written)) < COLUMNS
    assert "\x1b" not in written


@pytest.mark.parametrize(
    ("flags", "variables"), [(["--json"], {}), ([], {"TERM": "dumb"}), ([], {"SOFTCU_DEBUG": 1})]
)
def test_no_line_where_it_would_disturb(slowly, machine, flags, variables):
    command = slowly("site/speech/ops.so", "env", "--for", "speech", *flags)
    written = on_a_terminal(*command, **machine | variables)
    assert "LD_LIBRARY_PATH" in written and "\r" not in written


def test_a_watched_command_has_the_terminal_to_itself(machine):
    script = "printf working; sleep 1"
    words = "doctor", "--no-probes", "--watch", "--", "sh", "-c", script
    written = on_a_terminal(SOFTCU, *words, **machine)
    assert written.startswith("working") and "\r" not in written


def test_a_pipe_gets_no_line(slowly, machine):
    result = run(*slowly("site/speech/ops.so", "env", "--for", "speech"), **machine)
    assert result.stdout.startswith("export ") and result.stderr == ""
