"""Each test follows the doctor's own words, and the program must then work."""

import json
import os
import shlex
import shutil
import sys
import zipfile

import pytest
from harness import BUILD, FAKES, SOFTCU, fake_driver, fake_library, link_program, run

OPENS = """void* dlopen();
int main(int count, char** words) {
  char name[99];
  for (int at = 1; at < count; ++at) {
    sprintf(name, "lib%s", words[at]);
    if (dlopen(name, 2)) return puts("opened") < 0;
  }
  return 3;
}"""
VERSION = "int main() { int number; return cudaRuntimeGetVersion(&number); }"
COMPILES_AND_LINKS = """static char code[1 << 16];
int main() {
  void *program, *linker;
  char* options[] = {"-arch=sm_80"};
  nvrtcCreateProgram(&program, "__global__ void kernel() {}", 0L, 0, 0L, 0L);
  if (nvrtcCompileProgram(program, 0, 0L) || nvrtcGetPTX(program, code)) return 2;
  puts(code);
  __nvJitLinkCreate_12_0(&linker, 1, options);
  return __nvJitLinkAddData_12_0(linker, 2, code, strlen(code) + 1, "ptx") ||
         __nvJitLinkComplete_12_0(linker);
}"""


class Machine:
    def __init__(self, folder):
        self.folder = folder
        self.variables = {
            "PATH": f"{SOFTCU.parent}:{os.environ['PATH']}",
            "LD_LIBRARY_PATH": fake_driver(folder / "driver"),
            "XDG_CACHE_HOME": folder / "cache",
            "TMPDIR": folder,
        }

    def build(self, source, *flags, name="app"):
        flags = "-Wl,--no-as-needed,-z,now", *flags, "-ldl", "-o", name
        run("gcc", "-w", "-std=gnu99", "-xc", "-", "-xnone", *flags, stdin=source, cwd=self.folder)

    def shell(self, script, code=0):
        return run("sh", "-c", script, code=code, cwd=self.folder, **self.variables)

    def activate_a_new_environment(self):
        run(sys.executable, "-m", "venv", self.folder / "venv")
        self.variables["PATH"] = f"{self.folder}/venv/bin:{self.variables['PATH']}"
        self.variables["VIRTUAL_ENV"] = self.folder / "venv"

    def fix_for(self, wanted, subject=""):
        [fix] = [each["fix"] for each in self.doctor(subject)["findings"] if each["id"] == wanted]
        return fix

    def doctor(self, arguments, before="true"):
        script = f"{before} && softcu doctor --json --no-probes {arguments}"
        return json.loads(self.shell(script, code=None).stdout)

    def cure(self, arguments, wanted):
        report = self.doctor(arguments)
        assert (report["findings"][0]["id"], report["verdict"]["outcome"]) == (
            wanted,
            "runs-after-command",
        )
        return report["verdict"]["command"]


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def cutensor(folder, source=""):
    """No machine that runs the tests has this one on the loader's path."""
    return fake_library(folder / "libcutensor.so.2", source)


def test_a_library_off_the_path(machine, tmp_path):
    machine.build("int main() {}", cutensor(tmp_path / "my libs"))
    machine.variables["SOFTCU_PATH"] = tmp_path / "my libs"
    machine.shell("./app", code=127)
    machine.shell(machine.cure("./app", "not-on-linker-path"))


def test_a_copy_that_is_too_old(machine, tmp_path):
    machine.build(
        "int main() { return cutensorNew(); }",
        cutensor(tmp_path / "new", "int cutensorNew() { return 0; }"),
    )
    machine.variables["SOFTCU_PATH"] = tmp_path / "new"
    machine.variables["LD_LIBRARY_PATH"] = f"{tmp_path}/driver:{cutensor(tmp_path / 'old').parent}"
    machine.shell("./app", code=127)
    machine.shell(machine.cure("./app", "dependency-too-old"))


def test_a_driver_off_the_path_or_without_its_link(machine, tmp_path):
    machine.build("int main() { return cuInit(0); }", tmp_path / "driver/libcuda.so.1")
    machine.variables["SOFTCU_CUDA_PATH"] = machine.variables.pop("LD_LIBRARY_PATH")
    if machine.shell("./app", code=None).returncode != 127:
        pytest.skip("this machine has a driver")
    machine.shell(machine.cure("./app", "not-on-linker-path"))
    machine.shell(machine.fix_for("not-on-linker-path") + " && ./app")
    (tmp_path / "driver/libcuda.so.1").rename(tmp_path / "driver/libcuda.so.999.1")
    machine.shell(machine.cure("./app", "not-on-linker-path"))


def test_the_other_major(machine, wheels):
    machine.build(
        "int main() { int a, b; return nvrtcVersion(&a, &b); }",
        next(wheels("12.9").rglob("libnvrtc.so.12")),
    )
    machine.variables["PYTHONPATH"] = wheels("13.0")
    if machine.shell("./app", code=None).returncode == 0:
        pytest.skip("this machine has CUDA 12")
    machine.shell(machine.cure("./app", "major-mismatch"))


@pytest.mark.slow
def test_pip_installs_what_is_missing_and_mends_what_is_damaged(machine, tmp_path):
    linked = fake_library(tmp_path / "build/libnvfatbin.so.12", "int nvFatbinVersion() {}")
    machine.build("int main() { int a, b; return nvFatbinVersion(&a, &b); }", linked)
    machine.activate_a_new_environment()
    # The pin keeps a toolkit's copy for CUDA 13 from serving through a bridge.
    machine.variables["SOFTCU_CUDA_MAJOR"] = 12

    def follow(start):
        advice = machine.doctor("./app")["findings"][0]["fix"]
        assert advice.startswith(start) and advice.endswith("&& softcu run -- ./app")
        machine.shell(advice)
        return next((tmp_path / "venv").rglob(linked.name))

    follow("pip install nvidia-nvfatbin-cu12 ").unlink()
    follow("pip install --force-reinstall").write_bytes(b"")
    follow("pip install --force-reinstall")


def write_wheel(folder, name, files):
    info = f"{name}-1.0.dist-info"
    files = files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,{len(data)}\n" for path, data in files.items())
    with zipfile.ZipFile(folder / f"{name}-1.0-py3-none-any.whl", "w") as wheel:
        for path, data in files.items():
            wheel.writestr(path, data)


@pytest.mark.slow
def test_pip_brings_back_the_gpu_build_that_a_cpu_build_overwrote(machine, tmp_path):
    opens = "import ctypes; ops = ctypes.CDLL(__path__[0] + '/ops.so')"
    for name, source, *flags in (
        ("infer", ""),
        ("infer_gpu", "int on_gpu() { return cuInit(0); }", tmp_path / "driver/libcuda.so.1"),
    ):
        ops = fake_library(tmp_path / "builds" / name / "ops.so", source, *flags).read_bytes()
        write_wheel(tmp_path, name, {"infer/__init__.py": opens, "infer/ops.so": ops})
    machine.activate_a_new_environment()
    machine.variables |= {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": tmp_path.as_uri()}
    machine.shell("pip install infer-gpu && pip install infer")
    uses_the_gpu = "python -c 'import infer; exit(infer.ops.on_gpu())'"
    assert "undefined symbol: on_gpu" in machine.shell(uses_the_gpu, code=1).stderr
    machine.shell(machine.doctor("infer")["findings"][0]["fix"])
    machine.shell(uses_the_gpu)
    assert machine.doctor("infer")["verdict"]["outcome"] == "runs"


@pytest.mark.large
def test_pip_matches_the_linker_to_the_compiler_and_that_to_the_driver(machine, tmp_path):
    machine.activate_a_new_environment()
    machine.variables["SOFTCU_CUDA_MAJOR"] = 12
    machine.shell("pip install 'nvidia-cuda-nvrtc-cu12==12.9.*' 'nvidia-nvjitlink-cu12==12.4.*'")
    paths = [next(tmp_path.rglob(name)) for name in ("libnvrtc.so.12", "libnvJitLink.so.12")]
    machine.build(COMPILES_AND_LINKS, *paths, *(f"-Wl,-rpath,{path.parent}" for path in paths))
    # NVRTC calls a driver if there is one, and asks more of it than the fake has.
    app = "env -u LD_LIBRARY_PATH ./app"
    assert ".version 8.8" in machine.shell(app, code=1).stdout
    machine.shell(machine.fix_for("version-mismatch", "./app") + f" && {app}")

    # A driver for CUDA 12.4 reads PTX up to version 8.4.
    (tmp_path / "driver/libcuda.so.1").rename(tmp_path / "driver/libcuda.so.550.90.07")
    (tmp_path / "driver/libcuda.so.1").symlink_to("libcuda.so.550.90.07")
    machine.shell(machine.fix_for("ptx-too-new").partition(", or ")[0])
    assert ".version 8.4" in machine.shell(app).stdout


def test_a_relinked_program_needs_no_command(machine, tmp_path):
    link_program(VERSION, tmp_path / "app", "link13_cudart")
    machine.variables["SOFTCU_CUDART_PATH"] = FAKES / "12.9"
    machine.shell("./app")
    report = machine.doctor("./app")
    assert report["verdict"]["outcome"] == "runs"
    assert str(FAKES / "12.9/libcudart.so.12") in [
        each["path"] for each in report["subject"]["needs"]
    ]
    report = machine.doctor("./app", before="export SOFTCU_DISABLE=1")
    assert (report["verdict"]["outcome"], report["findings"][0]["fix"]) == (
        "cannot-run",
        "unset SOFTCU_DISABLE",
    )


def test_a_built_in_runtime_needs_no_shared_one(machine, cuda_root, tmp_path):
    folder = next(cuda_root.glob("lib*/libcudart_static.a")).parent
    flags = f"-L{folder}", f"-Wl,@{BUILD}/lib/softcu/static-runtime.flags,--gc-sections"
    link_program(VERSION, tmp_path / "app", "link13_cudart", *flags)
    assert [each["soname"] for each in machine.doctor("./app")["subject"]["needs"]] == [
        "libcuda.so.1"
    ]


def test_watching_sees_a_name_that_is_built_as_the_program_runs(machine, tmp_path):
    machine.build(OPENS, name="my app")
    machine.variables["SOFTCU_PATH"] = cutensor(tmp_path / "libs").parent
    command = "sh -c " + shlex.quote("'./my app' cutensor.so.3 cutensor.so.2")
    assert machine.doctor("'./my app'")["verdict"]["outcome"] == "unknown"
    report = machine.doctor(f"--watch -- {command}")
    assert report["subject"]["exit_code"] == 3
    assert [(each["soname"], each["path"]) for each in report["subject"]["needs"]] == [
        ("libcutensor.so.3", None),
        ("libcutensor.so.2", None),
    ]
    cure = machine.cure(f"--watch -- {command}", "not-on-linker-path")
    assert machine.shell(cure).stdout == "opened\n"
    report = machine.doctor(f"--watch -- {cure}")
    assert report["verdict"]["outcome"] == "runs"
    assert "libcutensor.so.2" in [
        each["soname"] for each in report["subject"]["needs"] if each["path"]
    ]
    assert not list(tmp_path.rglob("watch-*"))


def test_a_command_that_ends_well_may_have_done_without_a_library(machine):
    machine.build(OPENS)
    watch = "--watch -- sh -c './app {}; true'".format
    assert machine.doctor(watch("cutensor.so.2"))["verdict"]["text"].endswith(
        "without libcutensor.so.2"
    )
    assert machine.doctor(watch("nvjpeg.so.99"))["verdict"]["outcome"] == "unknown"


def test_watching_leads_to_a_bridge(machine, wheels):
    machine.build(OPENS)
    machine.variables["PYTHONPATH"] = wheels("13.0")
    if machine.shell("./app nvrtc.so.12", code=None).returncode == 0:
        pytest.skip("this machine has CUDA 12")
    assert (
        machine.shell(machine.cure("--watch -- ./app nvrtc.so.12", "major-mismatch")).stdout
        == "opened\n"
    )


def test_watching_says_why_a_library_was_given_up(machine, tmp_path):
    machine.build(
        "int main() { return cutensorNew(); }", cutensor(tmp_path / "new", "int cutensorNew() {}")
    )
    cutensor(tmp_path / "old")
    verdict = machine.doctor("--watch -- env LD_LIBRARY_PATH=old ./app")["verdict"]
    assert verdict["outcome"] == "cannot-run" and "too old to have cutensorNew" in verdict["text"]


def test_watching_leaves_the_command_as_it_was(machine, tmp_path):
    script = "exec 3>kept; read line; echo $line; echo text >&3; ls >/dev/null; kill -TERM $$"
    screen = machine.shell(
        f"echo typed | softcu doctor --no-probes --watch -- bash -c '{script}'"
    ).stdout
    assert screen.startswith("typed\nverdict: bash ended with code 143, but not for lack of")
    assert (tmp_path / "kept").read_text() == "text\n"
    assert (
        "cannot run ./absent" in machine.shell("softcu doctor --watch -- ./absent", code=1).stderr
    )
    for misuse in "--watch", "--watch app -- true":
        assert "takes a command" in machine.shell(f"softcu doctor {misuse}", code=2).stderr


def test_watching_admits_what_it_cannot_see(machine):
    static = shutil.which("ldconfig", path="/sbin:/usr/sbin")
    verdict = machine.doctor(f"--watch -- {static} --version")["verdict"]
    assert verdict["outcome"] == "unknown" and "static" in verdict["not_checked"][-1]
