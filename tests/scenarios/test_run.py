"""`run` and `env` on programs and packages that know nothing of softcu."""

import json
import os
import random
import shutil
import sys
from pathlib import Path

import pytest
from harness import SOFTCU, run

# With this much code, a fake is not taken for one of NVIDIA's stubs.
BULK = 'asm(".text\\n.skip 65536");'
OPEN = "void* dlopen(const char*, int), *dlsym(void*, const char*);"
LIST_FILES = """
#define _GNU_SOURCE
#include <link.h>
int puts(const char*);
static int show(struct dl_phdr_info* each, size_t size, void* data) { return puts(each->dlpi_name) < 0; }
"""


def build(path, source, *flags):
    path.parent.mkdir(parents=True, exist_ok=True)
    linking = ["-Wl,--no-as-needed,--allow-shlib-undefined,-z,now", *flags, "-ldl"]
    run("gcc", "-w", "-xc", "-", "-xnone", *linking, "-o", path, stdin=source)
    return path


def library(path, source="", *flags):
    source += f"{BULK} int anything(void) {{ return 0; }}"
    return build(path, source, "-shared", "-fPIC", f"-Wl,-soname,{path.name}", *flags)


def versioned(path, source):
    """Its symbols have the soname as their version, as NVIDIA's do."""
    script = path.parent / "versions"
    script.parent.mkdir(parents=True, exist_ok=True)
    script.write_text(f"{path.name} {{ global: *; }};")
    return library(path, source, f"-Wl,--version-script={script}")


@pytest.fixture
def softcu(tmp_path):
    def command(*arguments, **options):
        defaults = {"SOFTCU_CUDA_PATH": "/no/driver", "XDG_CACHE_HOME": tmp_path / "cache"}
        return run(SOFTCU, *arguments, cwd=tmp_path, **defaults | options)

    return command


def test_what_works_alone_works_under_run_with_the_same_files(softcu, tmp_path):
    """Fakes of CUDA 11, which no test machine has, lie in random folders and search paths."""
    chance = random.Random(14)
    helper = library(tmp_path / "made/libhelper.so.1")
    origin = "-Wl,-rpath,$ORIGIN"
    lt = library(tmp_path / "made/libcublasLt.so.11", "", helper, origin)
    made = [helper, lt, library(tmp_path / "made/libcublas.so.11", "", lt, origin)]
    made.append(library(tmp_path / "made/libcudart.so.11.0", "int cudaNewer(void) { return 0; }"))
    made.append(library(tmp_path / "made/libcufft.so.10", "", helper, origin))
    older = library(tmp_path / "older/libcudart.so.11.0")
    worked = mended = 0
    for layout in range(40):
        top = tmp_path / str(layout)
        folders = [top / name for name in ("own", "path", "conda/lib", "wheels/nvidia/cu11/lib")]
        for folder in folders:
            folder.mkdir(parents=True)
            for file in made:
                is_older = file.name == older.name and chance.random() < 0.3
                if chance.random() < 0.65:
                    shutil.copy(older if is_older else file, folder)
        linked = chance.sample(made, chance.randrange(4))
        opened = chance.sample(made[1:], chance.randrange(3))
        steps = [f'!dlopen("{file.name}", 2)' for file in opened]
        steps += ["cudaNewer()"] * (made[3] in linked) + ["dl_iterate_phdr(show, 0)"]
        tags = chance.choice(["--enable-new-dtags", "--disable-new-dtags"])
        own = chance.choice(["$ORIGIN/own", "$ORIGIN/own:$ORIGIN/conda/lib", "/nowhere"])
        source = f"{LIST_FILES}{OPEN} int main() {{ return {' || '.join(steps)}; }}"
        program = build(top / "app", source, *linked, f"-Wl,{tags},-rpath,{own}")
        variables = {
            "LD_LIBRARY_PATH": chance.choice(["", folders[1], f"{folders[1]}:{folders[2]}"]),
            chance.choice(["CONDA_PREFIX", "SOFTCU_PATH"]): top / "conda",
            "PYTHONPATH": top / "wheels",
        }
        alone = run(program, code=None, **variables)
        launch = chance.choice([["--", program], ["--for", program, "--", "sh", "-c", program]])
        under = softcu("run", *launch, code=None, **variables)
        if alone.returncode == 0:
            files = [sorted(map(os.path.realpath, r.stdout.split())) for r in (alone, under)]
            assert (under.returncode, files[1]) == (0, files[0]), f"{top}\n{under.stderr}"
        worked += alone.returncode == 0
        mended += alone.returncode != 0 and under.returncode == 0
    assert worked >= 12 and mended >= 5


def test_a_program_for_12_runs_on_13_through_a_bridge(softcu, wheels, tmp_path):
    source = "int main() { int v; return cudaRuntimeGetVersion(&v) ? 1 : v / 1000; }"
    fake = "int cudaRuntimeGetVersion(int* v) { *v = 13000; return 0; }"
    old = versioned(tmp_path / "old/libcudart.so.12", fake)
    program = build(tmp_path / "app", source, old)
    only_13 = {"SOFTCU_CUDART_PATH": versioned(tmp_path / "new/libcudart.so.13", fake)}
    run(program, code=127)
    direct = softcu("run", "--", program, code=13, **only_13)
    assert "the program needs libcudart.so.12 (CUDA 12), and is given a bridge" in direct.stderr
    softcu("run", "--for", program, "sh", "-c", program, code=13, **only_13)
    links = json.loads(softcu("env", "--json", "--for", program, **only_13).stdout)
    assert not Path(links["LD_LIBRARY_PATH"], "libcudart.so").exists()
    assert "bridge" not in softcu("run", "sh", "-c", program, code=127, **only_13).stderr
    refused = softcu("run", "--no-bridges", program, code=127, **only_13).stderr
    assert "bridges are switched off" in refused and "nvidia-cuda-runtime-cu12" in refused
    # A real copy comes before a bridge.
    both = f"{wheels('13.0')}:{wheels('12.9')}"
    assert "bridge" not in softcu("run", program, code=None, PYTHONPATH=both).stderr


@pytest.mark.parametrize(
    ("symbol", "words"),
    [
        ("cudaNeverHeardOf", "does not know cudaNeverHeardOf"),
        ("cudaMalloc", "has no cudaMalloc"),
        ("_ZN2at4cuda26getCurrentDevicePropertiesEv", "hands it a cudaDeviceProp"),
    ],
)
def test_a_bridge_that_is_not_safe_is_refused(softcu, tmp_path, symbol, words):
    definition = f"int {symbol}(void) {{ return 0; }}"
    is_cudas = symbol.startswith("cuda")
    old = versioned(tmp_path / "old/libcudart.so.12", definition if is_cudas else "")
    framework = library(tmp_path / "libframework.so", "" if is_cudas else definition)
    source = f"int main() {{ return {symbol}(); }}"
    program = build(tmp_path / "app", source, old, framework, "-Wl,-rpath,$ORIGIN")
    only_13 = library(tmp_path / "new/libcudart.so.13")
    said = softcu("run", program, code=127, SOFTCU_CUDART_PATH=only_13).stderr
    assert words in said and "pip install nvidia-cuda-runtime-cu12" in said


TAKES_A_STRUCT = "_Z4takeP14cudaDeviceProp"


def test_a_struct_may_pass_between_two_users_of_one_bridge(softcu, tmp_path):
    old = versioned(tmp_path / "old/libcudart.so.12", "")
    helper = library(tmp_path / "libown.so", f"int {TAKES_A_STRUCT}() {{ return 7; }}", old)
    source = f"int main() {{ return {TAKES_A_STRUCT}(); }}"
    program = build(tmp_path / "app", source, old, helper, "-Wl,-rpath,$ORIGIN")
    softcu("run", program, code=7, SOFTCU_CUDART_PATH=library(tmp_path / "new/libcudart.so.13"))


def test_one_subjects_bridge_does_not_reach_another_that_it_would_harm(softcu, tmp_path):
    old = versioned(tmp_path / "old/libcudart.so.12", "")
    program = build(tmp_path / "app", "int main() { return 0; }", old)
    plugin = library(tmp_path / "plugin.so", f"int f() {{ return {TAKES_A_STRUCT}(); }}", old)
    only_13 = {"SOFTCU_CUDART_PATH": library(tmp_path / "new/libcudart.so.13")}
    softcu("run", program, **only_13)
    said = softcu("run", "--for", plugin, program, code=127, **only_13).stderr
    assert f"would change what {plugin} loads" in said


def test_the_native_command_leaves_fix_to_python(softcu):
    assert "python -m softcu fix" in softcu("fix", "--list", code=1).stderr


def test_a_python_is_served_from_its_own_environment(softcu, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "project")
    site = next(tmp_path.glob("project/lib/python3*/site-packages"))
    runtime = library(site / "nvidia/cuda_runtime/lib/libcudart.so.11.0")
    library(site / "speech/ops.so", "", runtime)
    (site / "speech/__init__.py").write_text("import ctypes; ctypes.CDLL(__path__[0] + '/ops.so')")
    tool = tmp_path / "tool"
    tool.write_text(f"#!{tmp_path}/project/bin/python\nimport speech\n")
    tool.chmod(0o755)
    assert "libcudart.so.11.0" in run(tool, code=1).stderr
    softcu("run", "project/bin/python", "-c", "import speech")
    softcu("run", tool)
    softcu("run", "--for", tool, "sh", "-c", tool)
    shim = tmp_path / "python3"
    shim.write_text(f'#!/bin/sh\nexec {tmp_path}/project/bin/python "$@"\n')
    shim.chmod(0o755)
    (site / "speech/cut.so").write_bytes(runtime.read_bytes()[:500])
    assert "cut.so is cut short" in softcu("run", shim, "-c", "", PYTHONPATH=site).stderr
    (site / "speech/cut.so").unlink()
    script = softcu("env", "--for", "speech", VIRTUAL_ENV=tmp_path / "project").stdout
    run("sh", "-c", f"{script}{tool}")
    assert 'is named "absent"' in softcu("run", "--for", "absent", "true", code=1).stderr
    report = softcu("doctor", "speech", "--json", "--no-probes", code=None, PYTHONPATH=site)
    assert "softcu run --for speech -- PROGRAM" in [
        each["fix"] for each in json.loads(report.stdout)["findings"]
    ]


def test_a_compiler_finds_the_driver(softcu, tmp_path):
    driver = library(tmp_path / "hidden/libcuda.so.1", "int cuInit(int flags) { return 0; }")
    (tmp_path / "launcher.c").write_text("int cuInit(int); int main() { return cuInit(0); }")
    script = "gcc launcher.c -lcuda && ./a.out"
    softcu("run", "sh", "-c", script, SOFTCU_CUDA_PATH=driver, LIBRARY_PATH="")


def test_a_user_without_a_home_gets_a_private_folder(softcu, tmp_path):
    (tmp_path / "tmp").mkdir()
    (tmp_path / "open/.cache").mkdir(parents=True)
    (tmp_path / "open/.cache").chmod(0o777)
    variables = {"XDG_CACHE_HOME": "", "TMPDIR": tmp_path / "tmp"}
    variables["SOFTCU_CUDART_PATH"] = library(tmp_path / "libcudart.so.12")

    def private_folder(home):
        value = json.loads(softcu("env", "--json", HOME=home, **variables).stdout)
        links = Path(value["LD_LIBRARY_PATH"])
        assert (links / "libcudart.so.12").exists() and links.parents[3] == tmp_path / "tmp"
        assert links.parents[2].stat().st_mode & 0o777 == 0o700
        return links.parents[2]

    (folder,) = {private_folder(home) for home in ("", "/proc/none", tmp_path / "open")}
    folder.chmod(0o777)
    assert private_folder("") != folder


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a program another group")
def test_run_says_that_secure_mode_ignores_it(softcu, tmp_path):
    runtime = library(tmp_path / "lib/libcudart.so.11.0")
    program = build(tmp_path / "app", "int main() { return 0; }", runtime)
    softcu("run", program, SOFTCU_PATH=runtime.parent)
    os.chown(program, 0, 65534)
    program.chmod(0o2755)
    assert "/etc/ld.so.conf" in softcu("run", program, code=127, SOFTCU_PATH=runtime.parent).stderr
    report = softcu("doctor", program, "--no-probes", code=1, LD_LIBRARY_PATH=runtime.parent)
    assert "is set-uid or has file capabilities" in report.stdout
