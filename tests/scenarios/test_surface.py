"""What the releases so far have promised. Names may be added here; none may change or go."""

import json
import re
import shlex
import shutil

import pytest
from harness import BUILD, FAKES, PREFIX, ROOT, SOFTCU, run

COMPONENT = "name path version cuda_major source"
TARGETS = """softcu cuda_driver nvml cudart nvrtc nvvm nvJitLink nvfatbin cublas cublasLt cufft curand
    cusparse cusolver cuFile cudnn nccl hip hiprtc cudart_static cufftw cusolverMg nvjpeg cupti cutensor
    cusparseLt cudss nppc nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc npps"""
PACKAGES = """softcu softcu-cuda12 softcu-cuda13 softcu-hip5 softcu-hip6 softcu-hip7
    softcu-cuda12-cufftw softcu-cuda12-cudss softcu-cuda12-cutensor
    softcu-cuda13-cufftw softcu-cuda13-cudss softcu-cuda13-cutensor"""
# Besides those of cuda.pathfinder, which test_docs.py holds.
NAMES = """driver cuda_driver runtime device tensorrt npp nvshmem thrust cub libdevice hip hiprtc crt
    cudart_static cufft_static libnvrtc.so.13 nvenc nvdec nvcuvid nvidia-encode"""
SAVED = ROOT / "tests/fixtures/report-schema-1.json"
FINDINGS = """driver-missing driver-too-old driver-module-mismatch compat-driver wsl-driver-shadowed
    driver-init-failed gpu-unsupported no-kernel-image ptx-too-new not-found major-mismatch
    not-on-linker-path stub-library damaged-file dependency-missing companion-missing
    dependency-too-old shadowed version-mismatch bad-variable amd-driver-missing
    arm-platform-mismatch cufile-unusable probe-failed probe-skipped"""
MAKE_TARGETS = """release demo develop sanitized gpu-programs check test test-slow test-cross test-full
    fuzz lint format wheels bench tables clean docs"""
# The flags that COMMANDS, below, does not use.
MORE_FLAGS = [
    "run --for x --no-bridges --toolkit --alias-cuda",
    "env --for x --no-bridges",
    "build --toolkit --cuda-major 12",
    "fix --dry-run --list --undo --json",
    "doctor --watch --framed",
]


def under(prefix, names):
    return " ".join(f"{prefix}.{name}" for name in names.split())


# Each command with all its flags, and the fields of its JSON.
COMMANDS = {
    "find cudart --headers --cuda-major 12 --min-version 12": f"{COMPONENT} warnings",
    "find nothing": "error.cause error.fix",
    "explain nvrtc --cuda-major 12 --min-version 12": "name path cuda_major notes warnings error "
    + under("candidates", f"{COMPONENT} taken verdict")
    + " "
    + under("loaded_with", COMPONENT),
    "explain cudart --headers": "path",
    "list": "installations.root installations.source "
    + under("installations.components", f"{COMPONENT} kind problem"),
    "compile k.cu --arch compute_80 -I . -D N=1 --cuda-major 12": "format output code log warnings "
    + under("compiler", COMPONENT),
    "compile k.cu -o k.ptx": "output",
    "env --cuda-major 12": "LD_LIBRARY_PATH",
    "env --toolkit --cuda-major 12": "CUDA_HOME CUDA_PATH PATH",
    "doctor ./user.so --timeout 60 --redact": "schema host driver driver_cuda kernel_module "
    "gpus.name gpus.architecture probes.name probes.passed subject.name "
    + under("components", f"{COMPONENT} kind")
    + " "
    + under("subject.needs", "soname needed_by path via")
    + " "
    + under("findings", "id severity message fix"),
    "doctor --no-probes": "schema",
    "doctor --no-probes --all ./user.so": "loaders_driver subject.kernels subject.exit_code "
    + under("verdict", "outcome text command not_checked"),
    "compare a.json a.json b.json": "unreadable groups.machines "
    + under("groups.differences", "what value usual"),
}


def paths_in(value, prefix=""):
    if isinstance(value, list):
        return {path for item in value for path in paths_in(item, prefix)}
    items = value.items() if isinstance(value, dict) else ()
    return {p for key, item in items for p in {prefix + key} | paths_in(item, f"{prefix}{key}.")}


@pytest.mark.parametrize("command", COMMANDS)
def test_flags_and_json_fields(command, wheels, tmp_path):
    (tmp_path / "k.cu").write_text("__global__ void k() {}")
    shutil.copy(SAVED, tmp_path / "a.json")
    (tmp_path / "b.json").write_text(SAVED.read_text().replace("550.90.07", "560.1"))
    shutil.copy(BUILD / "lifetimes/plain/libcufile.so.0", tmp_path / "user.so")
    variables = {"SOFTCU_CUDA_PATH": FAKES / "driver", "XDG_CACHE_HOME": tmp_path}
    words = [*command.split(), "--json"]
    output = run(SOFTCU, *words, code=None, cwd=tmp_path, PYTHONPATH=wheels("12.9"), **variables)
    assert set(COMMANDS[command].split()) - paths_in(json.loads(output.stdout)) == set()


def test_run_and_the_exit_codes(tmp_path):
    for command in (["run", "--cuda-major", 12], ["build", "--library", "m"]):
        run(SOFTCU, *command, "--", "sh", "-c", "exit 7", code=7, XDG_CACHE_HOME=tmp_path)
    run(SOFTCU, "--version")
    run(SOFTCU, "find", "nothing", code=1)
    run(SOFTCU, "find", code=2)


@pytest.mark.parametrize("command", MORE_FLAGS)
def test_more_flags(command):
    name, *flags = command.split()
    text = run(SOFTCU, name, *flags, "--help").stdout
    assert text == run(SOFTCU, "help", name).stdout


def test_ids_of_findings():
    """Other tests bring each one about. This fails if an id is renamed together with its test."""
    sources = "".join(path.read_text() for path in (ROOT / "src/doctor").glob("*.cpp"))
    assert set(FINDINGS.split()) - set(re.findall(r'"([a-z-]+)"', sources)) == set()


def test_outcomes_of_the_verdict(wheels, tmp_path):
    library = wheels("12.9") / "nvidia/cuda_nvrtc/lib/libnvrtc.so.12"
    source = "int nvrtcVersion(); int main() { return nvrtcVersion(); }"
    run("gcc", "-xc", "-", "-xnone", library, "-o", tmp_path / "app", stdin=source)

    def outcome(program, **variables):
        words = "doctor", "--no-probes", "--json", program
        report = run(SOFTCU, *words, code=None, SOFTCU_CUDA_PATH=FAKES / "driver", **variables)
        return json.loads(report.stdout)["verdict"]["outcome"]

    assert outcome(tmp_path / "app", LD_LIBRARY_PATH=library.parent) == "runs"
    assert outcome(tmp_path / "app", PYTHONPATH=wheels("12.9")) == "runs-after-command"
    assert outcome(tmp_path / "app", SOFTCU_NVRTC_PATH="/no/library") == "cannot-run"
    assert outcome("/bin/true") == "unknown"


def test_symbols_that_a_link_may_ask_for(tmp_path):
    folder = {"PKG_CONFIG_PATH": PREFIX / "lib/pkgconfig"}
    for major, minor in (12, 8), (13, 0):
        names = "require_cublas", "require_nvrtc", f"built_for_{major}_{minor}"
        flags = [f"-Wl,--require-defined=softcu_{name}" for name in names]
        flags += shlex.split(run("pkg-config", "--libs", f"softcu-cuda{major}", **folder).stdout)
        run("gcc", "-xc", "-", "-xnone", *flags, "-o", tmp_path / "app", stdin="int main() {}")
    bridge = PREFIX / "lib/softcu/bridges/nvrtc-12.so"
    assert " softcu_bridge@" in run("nm", "--dynamic", "--defined-only", bridge).stdout


def test_make_targets():
    makefile = (ROOT / "Makefile").read_text()
    targets = re.findall(r"^([\w-]+):", makefile, re.MULTILINE)
    assert set(MAKE_TARGETS.split()) - set(targets) == set()
    assert "$(ONLY)" in makefile


def test_names_of_components():
    for name in NAMES.split():
        assert "SOFTCU_DISABLE" in run(SOFTCU, "find", name, code=1, SOFTCU_DISABLE=1).stderr, name


def test_the_probes_answer_the_doctor_of_any_release(wheels):
    """A program that embeds the doctor keeps its release, and starts whichever command it finds."""

    def answer(*words, **variables):
        output = run(SOFTCU, "probe", *words, code=None, **variables).stdout
        return [line.removeprefix("softcu-probe ") for line in output.splitlines() if line]

    driver = FAKES / "driver/libcuda.so.1"
    opened = [f"opening {driver}", "opening"]
    assert answer("open", "-", driver) == [*opened, "ok"]
    assert answer("open", "-", "/no/library")[1].startswith("failed /no/library: ")
    assert answer("driver", "-", driver) == [*opened, "cuda 12040", "gpu 86 GPU", "ok"]
    assert "init 999" in answer("driver", "-", driver, FAKE_INIT_RESULT=999)
    assert answer("kernel", "none", driver, PYTHONPATH=wheels("12.9")) == [*opened, "ok"]


def test_variables(wheels):
    def find(*flags, **variables):
        return run(SOFTCU, "find", "cudart", *flags, code=None, **variables)

    both = {"SOFTCU_PATH": f"{FAKES}/13.0:{FAKES}/12.2", "SOFTCU_CUDA_PATH": "/no/driver"}
    assert "/13.0/" in find(**both).stdout
    assert "/12.2/" in find(SOFTCU_CUDA_MAJOR=12, **both).stdout
    assert "/12.0/" in find(SOFTCU_CUDART_PATH=FAKES / "12.0", **both).stdout
    assert find(SOFTCU_DEBUG=1, **both).stderr.startswith("softcu: ")
    assert find(SOFTCU_DISABLE=1, **both).returncode == 1
    headers = wheels("12.9") / "nvidia/cuda_runtime/include"
    assert find("--headers", SOFTCU_CUDART_HEADERS_PATH=headers).stdout == f"{headers}\n"


def test_cmake_targets_and_pkg_config_files(tmp_path):
    wanted = "".join(f"get_target_property(type softcu::{name} TYPE)\n" for name in TARGETS.split())
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(user CXX)\nset(SOFTCU_CUDA_MAJOR 13)\n"
        f"find_package(softcu 0.1 REQUIRED)\n{wanted}"
        "add_library(user INTERFACE)\nsoftcu_relink(user)\n"
        "add_library(other INTERFACE)\nsoftcu_relink(other REQUIRE cublas nvrtc)\n"
    )
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={PREFIX}")
    assert (PREFIX / "lib/cmake/softcu/relink-project.cmake").exists()
    folder = {"PKG_CONFIG_PATH": PREFIX / "lib/pkgconfig"}
    run("pkg-config", "--exists", *PACKAGES.split(), **folder)
    variables = run("pkg-config", "--print-variables", "softcu-cuda13", **folder).stdout.split()
    assert {"static_runtime", "cxx_runtime"} <= set(variables)


def test_the_headers(tmp_path):
    flags = [f"-I{PREFIX}/include", f"-L{PREFIX}/lib", "-lsoftcu", "-o", tmp_path / "surface"]
    run("g++", "-std=c++17", ROOT / "tests/surface/surface.cpp", *flags)
    run(tmp_path / "surface", SOFTCU_DISABLE=1)
