"""The doctor's command, with real probes. tests/doctor has the findings that need none."""

import json
import os
import pty
import shutil
import subprocess

import pytest
import toolkit
from harness import BUILD, FAKES, ROOT, SOFTCU, fake_library, require, run


def doctor(*arguments, code=None, softcu=SOFTCU, **variables):
    return json.loads(run(softcu, "doctor", "--json", *arguments, code=code, **variables).stdout)


def findings(report, wanted):
    return [each for each in report["findings"] if each["id"] == wanted]


def library(folder, source, *flags, name="libcutensor.so.2"):
    """One that is independent of the CUDA major, so that any machine chooses it."""
    folder.mkdir(exist_ok=True)
    run(
        "gcc",
        "-w",
        "-shared",
        "-fPIC",
        "-xc",
        "-",
        "-xnone",
        *flags,
        "-o",
        folder / name,
        stdin=source,
    )
    return folder


@pytest.mark.parametrize(
    "kind", ["12.9", "13.0", pytest.param("conda", marks=pytest.mark.large), "toolkit"]
)
def test_real_healthy_installations_get_no_warning(kind, wheels):
    if kind == "conda":
        prefix = toolkit.from_conda()
        require(prefix, "needs micromamba")
        variables = {"CONDA_PREFIX": prefix, "PATH": prefix / "bin"}
    elif kind == "toolkit":
        require(toolkit.installed(), "needs a CUDA toolkit")
        variables = {"CUDA_HOME": toolkit.installed()}
    else:
        variables = {"PYTHONPATH": wheels(kind), "PATH": ""}
    report = doctor(code=0, **variables)
    assert [each for each in report["findings"] if each["severity"] != "note"] == []
    assert all(probe["passed"] for probe in report["probes"])
    names = {probe["name"].split()[0] for probe in report["probes"]}
    assert {"cudart", "nvrtc", "nvvm", "compile"} <= names


@pytest.mark.parametrize(
    ("constructor", "wanted", "words"),
    [
        ("*(volatile int*)0 = 0;", "probe-failed", "crashed: Segmentation fault"),
        ("for (;;);", "probe-failed", "did not end within 3 s"),
        ('fork(); for (;;) puts("noise");', "probe-failed", "did not end within 3 s"),
        ("exit(0);", "probe-failed", "it ended its process"),
        ("nowhere();", "dependency-too-old", "undefined symbol: nowhere"),
    ],
)
def test_a_library_that_misbehaves_becomes_a_finding(constructor, wanted, words, wheels, tmp_path):
    folder = library(tmp_path / "bad", f"__attribute__((constructor)) void f() {{ {constructor} }}")
    variables = {"SOFTCU_PATH": folder, "PYTHONPATH": wheels("12.9")}
    report = doctor("--timeout=3", code=1, **variables)
    [finding] = findings(report, wanted)
    assert words in finding["message"] and str(folder) in finding["message"]
    assert {"name": "cutensor", "passed": False} in report["probes"]
    assert not findings(doctor("--no-probes", **variables), wanted)


def test_a_system_library_that_is_missing_is_named(tmp_path):
    library(tmp_path, "", "-Wl,-soname,libgone.so.1", name="gone.so")
    folder = library(tmp_path / "lib", "", "-Wl,--no-as-needed", tmp_path / "gone.so")
    [finding] = findings(
        doctor(code=1, SOFTCU_PATH=folder, SOFTCU_CUDA_MAJOR=11), "dependency-missing"
    )
    assert "libgone.so.1" in finding["message"]


def test_a_driver_that_will_not_start():
    """tests/doctor has the causes, which depend on the machine's files."""
    variables = {"SOFTCU_CUDA_PATH": FAKES / "driver", "SOFTCU_CUDA_MAJOR": 11}
    report = doctor(code=0, **variables)
    assert report["gpus"] == [{"name": "GPU", "architecture": 86}]
    assert report["verdict"]["text"].startswith("CUDA runs here")
    report = doctor(code=1, FAKE_INIT_RESULT=802, **variables)
    assert "fabricmanager" in findings(report, "driver-init-failed")[0]["fix"]
    assert report["verdict"]["outcome"] == "cannot-run"


def test_the_loaders_driver_is_tried_as_well_as_softcus(tmp_path):
    fake_library(tmp_path / "libcuda.so.1", "int cuInit() { return 803; }")
    variables = {"SOFTCU_PATH": FAKES / "driver", "LD_LIBRARY_PATH": tmp_path}
    report = doctor(SOFTCU_CUDA_MAJOR=11, **variables)
    assert report["loaders_driver"] == str(tmp_path / "libcuda.so.1")
    [finding] = findings(report, "driver-init-failed")
    assert (finding["severity"], finding["fix"]) == (
        "warning",
        f"remove {tmp_path} from LD_LIBRARY_PATH",
    )
    plugin = fake_library(
        tmp_path / "plugin.so", "", "-Wl,--no-as-needed", tmp_path / "libcuda.so.1"
    )
    assert "error 803" in doctor(plugin, code=1, **variables)["verdict"]["text"]


def test_device_files_that_this_user_may_not_open():
    """A namespace has a /dev of its own, in which root has given up its right to open any file."""
    unshare = "unshare", "--map-root-user", "--mount"
    if run(*unshare, "mount", "-t", "tmpfs", "none", "/dev", code=None).returncode != 0:
        pytest.skip("needs a mount namespace")
    script = """mount -t tmpfs none /dev; touch /dev/nvidiactl /dev/nvidia0; chmod $1 /dev/nvidia0
        exec setpriv --bounding-set=-all --inh-caps=-all "$0" doctor --no-probes"""

    def screen(mode):
        command = *unshare, "sh", "-c", script, SOFTCU, mode
        return run(*command, code=None, SOFTCU_CUDA_PATH=FAKES / "driver").stdout

    assert "CUDA cannot run here: this user may not open /dev/nvidia0" in screen("400")
    assert "/dev/nvidia" not in screen("600")


def test_with_a_subject_the_other_components_are_behind_a_flag(wheels):
    variables = {"PYTHONPATH": wheels("13.0")}
    assert "nvvm" not in run(SOFTCU, "doctor", "--no-probes", "true", **variables).stdout
    assert "nvvm" in run(SOFTCU, "doctor", "--no-probes", "--all", "true", **variables).stdout


def test_the_subject_is_read_and_never_run(tmp_path):
    witness = tmp_path / "ran"
    source = f'__attribute__((constructor)) void f() {{ creat("{witness}", 0600); }}'
    (tmp_path / "site").mkdir()
    package = library(
        tmp_path / "site/package",
        source,
        "-Wl,--no-as-needed",
        FAKES / "11.8/libcudart.so.11.0",
        name="ext.so",
    )
    (package / "__init__.py").write_text(f"open({str(witness)!r}, 'w')")
    for subject in ("package", package / "ext.so"):
        report = doctor(subject, PYTHONPATH=package.parent, SOFTCU_CUDA_MAJOR=11)
        assert [need["soname"] for need in report["subject"]["needs"]] == ["libcudart.so.11.0"]
    assert not witness.exists()
    assert "is not an ELF binary" in run(SOFTCU, "doctor", package / "__init__.py", code=1).stderr
    assert "no file, program or Python package" in run(SOFTCU, "doctor", "absent", code=1).stderr


@pytest.mark.parametrize("tags", ["--disable-new-dtags", "--enable-new-dtags"])
def test_it_agrees_with_the_real_linker(tags, tmp_path):
    """An RPATH beats LD_LIBRARY_PATH and reaches indirect needs; a RUNPATH does neither."""
    library(
        tmp_path,
        "",
        "-Wl,--no-as-needed,-soname,libmiddle.so",
        FAKES / "12.9/libcudart.so.12",
        name="libmiddle.so",
    )
    flags = [f"-Wl,--no-as-needed,--allow-shlib-undefined,{tags},-rpath,$ORIGIN:{FAKES}/12.0"]
    run(
        "gcc",
        "-xc",
        "-",
        "-xnone",
        *flags,
        tmp_path / "libmiddle.so",
        "-o",
        tmp_path / "main",
        stdin="int main() {}",
    )
    variables = {"LD_LIBRARY_PATH": FAKES / "12.2"}
    [need] = doctor("--no-probes", tmp_path / "main", **variables)["subject"]["needs"]
    assert (
        f"libcudart.so.12 => {need['path']} " in run("ldd", tmp_path / "main", **variables).stdout
    )


def test_a_program_that_embeds_it_is_never_started_as_a_probe(tmp_path):
    source = """#include <softcu/doctor.hpp>
    #include <cstdio>
    int main(int count, char**) { std::puts(count > 1 ? "AGAIN" : softcu::doctor::examine()->text.c_str()); }"""
    flags = [f"-I{ROOT}/include", f"-L{BUILD}/lib", "-lsoftcu", "-o", tmp_path / "app"]
    run("g++", "-xc++", "-", "-xnone", *flags, stdin=source)
    variables = {"SOFTCU_CUDART_PATH": FAKES / "12.9", "PATH": ""}
    assert "[probe-skipped]" in run(tmp_path / "app", **variables).stdout
    shutil.copy(SOFTCU, tmp_path)
    assert "cudart" in run(tmp_path / "app", **variables).stdout.partition("probes passed:")[2]


@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_is_only_for_terminals(variables, coloured):
    reader, terminal = pty.openpty()
    command = [SOFTCU, "doctor", "--no-probes"]
    subprocess.run(command, stdout=terminal, env={"SOFTCU_CUDA_MAJOR": "x"} | variables, timeout=60)
    os.close(terminal)
    screen = b""
    while b"[bad-variable]" not in screen:
        screen += os.read(reader, 65536)
    assert (b"\x1b[1;31merror:" in screen) == coloured
    assert "\x1b" not in run(*command, code=1, SOFTCU_CUDA_MAJOR="x").stdout


def test_redact_hides_this_host():
    assert doctor("--no-probes")["host"] == os.uname().nodename
    assert doctor("--no-probes", "--redact")["host"] == "<host>"
