import json
import sys

import pytest
import softcu
from support import execute, run, wheels

REPORT = """
import json, sys, softcu
sys.executable = "/the/users/program"
print(json.dumps([softcu.doctor(), open("/proc/self/maps").read()]))
"""


def test_the_probes_run_outside_the_interpreter():
    result = execute(sys.executable, "-c", REPORT, path=[wheels(12)], PATH="")
    report, maps = json.loads(result.stdout)
    assert report["schema"] == 1
    assert {"name": "nvrtc", "passed": True} in report["probes"]
    assert str(wheels(12)) in report["text"]
    assert "libnvrtc" not in maps


def test_a_probe_that_spins_gets_the_time_that_was_given(tmp_path):
    (tmp_path / "spin.c").write_text("__attribute__((constructor)) void f() { for (;;); }")
    execute("cc", "-shared", "-o", tmp_path / "libcutensor.so.2", tmp_path / "spin.c")
    code = "import softcu; print(softcu.doctor(timeout=2)['text'])"
    assert "did not end within 2 s" in run(code, SOFTCU_PATH=tmp_path).stdout
    with pytest.raises(ValueError, match="timeout must be from 1"):
        softcu.doctor(timeout=0)
    with pytest.raises(TypeError, match="timeout must be an integer"):
        softcu.doctor(timeout="1")


def test_the_command_probes_too():
    result = execute(
        sys.executable, "-m", "softcu", "doctor", path=[wheels(12)], PATH="", check=False
    )
    assert "nvrtc" in result.stdout.partition("probes passed:")[2]


def test_subjects_are_looked_for_along_sys_path(tmp_path):
    report = softcu.doctor("softcu", probes=False, redact=True)
    assert (report["subject"]["name"], report["host"]) == ("softcu", "<host>")
    # Its tables name every library, but it has entry points for the runtime alone.
    sonames = {need["soname"] for need in report["subject"]["needs"]}
    assert {name.split(".")[0] for name in sonames} == {"libcuda", "libcudart"}
    with pytest.raises(softcu.Error, match="cannot be read"):
        softcu.doctor(tmp_path / "absent")
