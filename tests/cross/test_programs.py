"""Whole programs under Wine or qemu, with NVIDIA's real libraries for that system."""

import json
import os
import re
import shutil

import pytest
from building import CALLEES, CALLS, CALLS_OUTPUT
from cross_wheels import site_packages
from harness import BUILD, FAKES, assert_free_of_cuda, run

SYSTEM = os.environ["SOFTCU_CROSS_SYSTEM"]
EMULATOR = os.environ["SOFTCU_CROSS_EMULATOR"].split()
IS_WINDOWS = SYSTEM == "windows"
SUFFIX = ".exe" if IS_WINDOWS else ""
FOREIGN = "größe 日本語 😀"
KERNEL = '#include <library_types.h>\n#include "name.h"\nextern "C" __global__ void NAME() {}\n'

on_windows = pytest.mark.skipif(not IS_WINDOWS, reason="only Windows has this")


def native(path):
    return "Z:" + str(path).replace("/", "\\") if IS_WINDOWS else str(path)


def shown(path):
    return native(path).replace("\\", "/")


def built(name):
    return BUILD / f"bin/{name}{SUFFIX}"


def softcu(*arguments, **options):
    return run(*EMULATOR, built("softcu"), *arguments, **options)


@pytest.fixture(scope="module")
def environments(tmp_path_factory):
    """For each major, a virtual environment with a foreign name, and its site-packages."""
    found = {}
    for major, release in [(12, "12.9"), (13, "13.0")]:
        prefix = tmp_path_factory.mktemp("venv") / FOREIGN
        packages = prefix / ("Lib" if IS_WINDOWS else "lib/python3.12") / "site-packages"
        shutil.copytree(site_packages(SYSTEM, release), packages)
        found[major] = {"VIRTUAL_ENV": native(prefix)}, packages
    yield found
    for _, packages in found.values():
        shutil.rmtree(packages)


@pytest.mark.parametrize(("built_for", "found"), [(12, 12), (13, 13), (13, 12)])
def test_a_relinked_program_compiles_a_kernel(built_for, found, environments):
    variables, packages = environments[found]
    result = run(*EMULATOR, built(f"program_{built_for}"), SOFTCU_DEBUG=1, **variables)
    assert f"NVRTC {found}." in result.stdout and ".entry wave(" in result.stdout
    loaded = re.findall(r"^softcu: loading (.*)$", result.stderr, re.MULTILINE)
    assert len(loaded) == 3 and all(path.startswith(shown(packages)) for path in loaded)
    assert "cudaGetDeviceCount -> cudart" in result.stderr and "runtime: cudaError" in result.stdout


def test_it_takes_its_cpu_path_without_the_libraries(environments, tmp_path):
    empty = tmp_path / FOREIGN
    empty.mkdir()
    # The libraries in the working directory must not count.
    beside = next(environments[13][1].rglob("*nvrtc-builtins*")).parent
    output = run(*EMULATOR, built("program_13"), cwd=beside, SOFTCU_PATH=native(empty)).stdout
    assert "runtime: cudaErrorInsufficientDriver" in output
    assert re.search("CPU path, with 0 devices: found no (usable )?nvrtc", output)


@pytest.mark.parametrize(("major", "version"), [(12, "12.9.86"), (13, "13.0.88")])
def test_the_command_finds_the_wheel(major, version, environments):
    variables, packages = environments[major]
    found = json.loads(softcu("find", "nvrtc", "--json", **variables).stdout)
    assert (found["version"], found["cuda_major"]) == (version, major)
    assert found["path"].startswith(shown(packages)) and found["source"].startswith("wheel nvidia-")
    archive = softcu("find", "cudadevrt", **variables).stdout
    assert archive.endswith("/x64/cudadevrt.lib\n" if IS_WINDOWS else "/libcudadevrt.a\n")


@pytest.mark.parametrize("name", ["größe", FOREIGN], ids=["in the code page", "outside it"])
def test_the_command_compiles_in_foreign_folders(name, environments, tmp_path):
    folder = tmp_path / name
    folder.mkdir()
    (folder / "name.h").write_text("#define NAME wave\n")
    (folder / "日.cu").write_text(KERNEL)
    arguments = [native(folder / "日.cu"), "--arch", "sm_90", "-o", native(folder / "本.cubin")]
    softcu("compile", *arguments, **environments[13][0])
    cubin = (folder / "本.cubin").read_bytes()
    assert cubin.startswith(b"\x7fELF") and b"wave" in cubin


def test_the_doctor_probes_the_real_libraries(environments):
    # qemu cannot start a program for its own guest without the kernel's help.
    arguments = [] if IS_WINDOWS else ["--no-probes"]
    variables, _ = environments[13]
    report = json.loads(softcu("doctor", "--json", *arguments, **variables).stdout)
    assert [each for each in report["findings"] if each["severity"] != "note"] == []
    assert {"cudart", "nvrtc"} <= {each["name"] for each in report["components"]}
    passed = [each["name"] for each in report["probes"] if each["passed"]]
    assert passed == (["cudart", "nvrtc", "compile"] if IS_WINDOWS else [])


@on_windows
def test_a_dll_on_its_own_tells_its_version(environments, tmp_path):
    shutil.copy(next(environments[12][1].rglob("cudart64_12.dll")), tmp_path)
    found = json.loads(softcu("find", "cudart", "--json", WINEPATH=native(tmp_path)).stdout)
    assert (found["version"], found["source"]) == ("12.9.79", "PATH")


@on_windows
def test_the_doctor_names_a_missing_dll_once():
    variables = {"SOFTCU_PATH": native(FAKES / "unloadable")}
    findings = json.loads(softcu("doctor", "--json", code=1, **variables).stdout)["findings"]
    (error,) = [each for each in findings if each["severity"] == "error"]
    assert error["id"] == "dependency-missing" and "nowhere_to_be_found.dll" in error["message"]


def test_run_serves_a_program_that_links_the_library_itself(environments, tmp_path):
    variables = environments[13][0] | {"XDG_CACHE_HOME": tmp_path}
    program = built("linked_directly")
    assert run(*EMULATOR, program, code=None, **variables).returncode != 0
    report = json.loads(
        softcu("doctor", native(program), "--json", "--no-probes", code=1, **variables).stdout
    )
    assert [each["id"] for each in report["findings"] if "cudart" in each["message"]] == [
        "not-on-linker-path"
    ]
    command = [native(program)] if IS_WINDOWS else [*EMULATOR, program]
    assert softcu("run", "--", *command, **variables).stdout.strip() == "started"


def test_run_bridges_a_program_to_the_other_major(environments, tmp_path):
    variables = environments[12][0] | {"XDG_CACHE_HOME": tmp_path, "SOFTCU_DEBUG": 1}
    program = native(built("linked_directly"))
    command = ["--for", program, "--", *([] if IS_WINDOWS else EMULATOR), program]
    result = softcu("run", *command, **variables)
    assert result.stdout.strip() == "started"
    assert "is given a bridge to cudart 12.9" in result.stderr
    assert re.search(r"^softcu: loading .*cudart(64_12\.dll|\.so\.12)", result.stderr, re.MULTILINE)
    assert softcu("run", "--no-bridges", *command, code=None, **variables).returncode != 0


@on_windows
@pytest.mark.parametrize("call", ['LoadLibraryA("', 'LoadLibraryW(L"'])
def test_run_bridges_a_dll_that_is_opened_by_name(environments, tmp_path, call):
    source = f'#include <windows.h>\nint main(void) {{ return !{call}cudart64_12.dll"); }}'
    program = tmp_path / "opens.exe"
    run("x86_64-w64-mingw32-gcc-posix", "-xc", "-", "-o", program, stdin=source)
    run(*EMULATOR, program, code=1, **environments[13][0])
    assert "opens cudart64_12.dll" in softcu("run", native(program), **environments[13][0]).stderr


@on_windows
def test_run_hands_over_arguments_and_the_exit_code(environments):
    words = ["a b", FOREIGN, 'say "hi\\"']
    result = softcu("run", "--", native(built("puppet")), "echo", *words, code=7)
    assert result.stdout.split("\n") == words
    assert "no such .exe" in softcu("run", "--", "puppet", cwd=BUILD / "bin", code=1).stderr
    variables, packages = environments[13]
    path = json.loads(softcu("env", "--json", **variables).stdout)["PATH"].split(";")
    assert path[0] == native(packages / "nvidia/cu13/bin/x86_64") and len(path) > 1
    assert softcu("env", **variables).stdout.startswith('$env:PATH = "Z:\\')


@pytest.mark.skipif(IS_WINDOWS, reason="only ELF has stand-ins")
def test_stand_ins_on_arm(tmp_path):
    """softcu runs under the emulator as the cross compiler's linker, and starts the real one."""
    (tmp_path / "real-ld").write_text(
        f'#!/bin/sh\nexec {" ".join(EMULATOR)} -0 "$0" "{built("softcu")}" "$@"'
    )
    (tmp_path / "real-ld").chmod(0o755)
    compiler = ["aarch64-linux-gnu-gcc", "-w", "-xc", "-", "-xnone"]

    def library(soname, source):
        flags = ["-shared", "-fPIC", f"-Wl,-soname,{soname}", "-o", tmp_path / soname]
        run(*compiler, *flags, stdin=f'asm(".text\\n.skip 65536"); {source}')
        return tmp_path / soname

    def switched(source, *inputs):
        run(
            *compiler,
            f"-B{tmp_path}",
            *inputs,
            "-o",
            tmp_path / "app",
            stdin=source,
            XDG_CACHE_HOME=tmp_path,
        )
        assert_free_of_cuda(tmp_path / "app")
        return [*EMULATOR, tmp_path / "app"]

    untabled = library("libcustatevec.so.1", CALLEES)
    assert run(*switched(CALLS, untabled), SOFTCU_PATH=tmp_path).stdout == CALLS_OUTPUT
    tabled = library(
        "libnppc.so.13",
        "int* nppGetLibVersion() { static int n = 13; return &n; } int nppNew() {return 5;}",
    )
    program = switched(
        'int* nppGetLibVersion(); int main() { printf("%d %d", *nppGetLibVersion(), nppNew()); }',
        tabled,
    )
    assert run(*program, SOFTCU_PATH=tmp_path).stdout == "13 5"
    assert run(*program, SOFTCU_DISABLE=1).stdout == "0 -1000"
