"""The programs of tests/gpu, on a real GPU. `make gpu-programs` builds them."""

import importlib.util
import json
import os
import re
import shlex
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import BUILD, loaded_paths, require, require_gpu, run
from lifetimes import EXPECTED, WAYS_TO_EXIT

pytestmark = pytest.mark.gpu

GPU = BUILD / "gpu"
SOFTCU = GPU / "softcu"
# Where the toolkit lacks a library, the wheels beside pytest may have it.
WHEELS = {"VIRTUAL_ENV": sys.prefix}


@pytest.fixture(autouse=True)
def gpu():
    require_gpu()


def program(name, *arguments, **variables):
    require((GPU / name).exists(), f"{name} was not built", "SOFTCU_REQUIRE_GPU")
    return run(GPU / name, *arguments, inherit=True, **variables)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("variables", "total 264, managed 25"),
        ("separate", "result 42"),
        ("per_thread", "launches 3, streams differ"),
        ("thrust", "sum 499500"),
        ("demo", "It matches the CPU's result"),
        ("library_user", "value 101"),
    ],
)
def test_relinked_equals_direct(name, expected):
    relinked = program(f"{name}_relinked").stdout
    assert relinked.splitlines()[-1] == expected
    assert relinked == program(f"{name}_direct").stdout


def test_a_globals_destructor_frees_device_memory():
    assert program("destructor_relinked").stdout == "free 0, destroy 0, last 0\n"
    # Linked directly, the same calls may get cudaErrorCudartUnloading, as they do with driver 580.
    assert re.fullmatch(
        r"free [04], destroy [04], last [04]\n", program("destructor_direct").stdout
    )


@pytest.mark.parametrize("plugin", ["direct", "relinked", "12"])
def test_plugin_is_opened_closed_and_opened_again(plugin):
    assert program("plugin_host", GPU / f"libkernels_{plugin}.so").stdout == "101 102;" * 3 + "\n"


def test_kernel_of_a_library_built_for_the_other_major():
    variables = {"LD_PRELOAD": "./libkernels_12.so", "SOFTCU_CUDA_MAJOR": 13}
    result = program("library_user_relinked", cwd=GPU, **variables)
    assert (result.stdout, result.stderr) == ("value 101\n", "")


def test_static_runtime_mixes_with_softcu():
    mixed = program("demo_mixed", SOFTCU_DEBUG=1)
    assert mixed.stdout == program("demo_direct").stdout
    names = [Path(path).name for path in loaded_paths(mixed.stderr)]
    assert "libcublas.so.13" in names
    assert "libcudart.so.13" not in names


def test_under_compute_sanitizer():
    sanitizer = shutil.which("compute-sanitizer")
    require(sanitizer, "needs compute-sanitizer", "SOFTCU_REQUIRE_GPU")
    output = run(sanitizer, "--error-exitcode=1", GPU / "variables_relinked", inherit=True).stdout
    assert "total 264, managed 25" in output
    assert "ERROR SUMMARY: 0 errors" in output


@pytest.fixture(params=["12.0", "12.9", "13"])
def runtime(request):
    return request.param


def on_runtime(runtime, name, *arguments):
    override = {} if runtime == "13" else {"SOFTCU_CUDART_PATH": GPU / f"runtime-{runtime}"}
    return program(name, *arguments, SOFTCU_CUDA_MAJOR=runtime[:2], **override)


@pytest.mark.parametrize("built_for", [12, 13])
def test_batch_copies_on_each_runtime(built_for, runtime):
    refused, copied = "status 801 801, numbers 3 4 5\n", "status 0 0, numbers 1 0 2\n"
    result = on_runtime(runtime, f"majors_{built_for}", "batches")
    assert result.stdout == (refused if runtime == "12.0" else copied)


@pytest.mark.parametrize("built_for", [12, 13])
def test_one_binary_on_each_runtime(built_for, runtime):
    result = on_runtime(runtime, f"majors_{built_for}")
    assert f"runtime {runtime.replace('.', '0')}" in result.stderr
    assert result.stdout == program("majors_13").stdout
    assert [line for line in result.stdout.splitlines() if not line.startswith("gpu:")] == [
        "kernel: 7",
        "pointer: type 3, device 0, same 1",
        "advice: 1 0 0",
        "advice: 1 -1 -1",
        "graph: state 1, frontier 1, edges 2 (1, 1), counter 21",
        "texture: 204, same array 1, view 2",
    ]


LIBRARY_RESULTS = [
    "cublas 7 10 15 22",
    "cublasLt 7 10 15 22",
    "cufft 10 0 -2 2 -2 0",
    "cusparse 210 300",
    "cusolver 2 1 2 3",
    "curand 50 50",
    "cudnn 6 8",
    "nccl 2",
    "nvml sees a GPU",
    "cufile 1",
    "nvvm 2",
    "nvJitLink ELF",
    "nvfatbin holds the PTX",
]


@pytest.mark.parametrize("built_for", [12, 13])
@pytest.mark.parametrize("line", LIBRARY_RESULTS)
def test_each_library_with_only_cuda_13(line, built_for):
    variables = {"SOFTCU_NVFATBIN_PATH": GPU / "nvfatbin-13.0", "SOFTCU_DEBUG": 1, **WHEELS}
    result = program(f"libraries_{built_for}", line.split()[0], **variables)
    assert result.stdout == line + "\n"
    assert not re.search(r"CUDA 12(, loaded)?\nsoftcu:     taken", result.stderr)


def hiding(folders):
    """The start of a command line, for whose rest these folders are empty."""
    mounts = "".join(f"mount -t tmpfs none {shlex.quote(folder)} && " for folder in folders)
    return ["unshare", "--mount", "sh", "-c", f'{mounts}exec "$@"', "sh"]


@pytest.mark.parametrize("visible", ["wheels", "toolkit"])
def test_one_binary_with_a_single_installation_visible(visible):
    listing = json.loads(run(SOFTCU, "list", "--json", inherit=True, **WHEELS).stdout)
    roots = {
        installation["root"]: component["source"].startswith("wheel")
        for installation in listing["installations"]
        for component in installation["components"]
        if (component["name"], component["kind"]) == ("cublas", "library")
    }
    has_both = set(roots.values()) == {True, False} and os.geteuid() == 0
    require(has_both, "needs root, wheels and a toolkit", "SOFTCU_REQUIRE_GPU")
    hidden = [root for root, is_wheels in roots.items() if is_wheels != (visible == "wheels")]
    result = run(*hiding(hidden), GPU / "demo_relinked", SOFTCU_DEBUG=1, **WHEELS)
    assert result.stdout.endswith("It matches the CPU's result\n")
    paths = [path for path in loaded_paths(result.stderr) if "/libcuda.so" not in path]
    paths = [path for path in paths if "/libnvidia-" not in path]
    assert len(paths) >= 5
    assert {"site-packages" in path for path in paths} == {visible == "wheels"}


@pytest.mark.parametrize("name", ["variables", "thrust", "separate"])
def test_with_only_a_driver_a_relinked_program_equals_nvccs_own(name):
    require(os.geteuid() == 0, "needs root", "SOFTCU_REQUIRE_GPU")
    listing = json.loads(run(SOFTCU, "list", "--json", inherit=True, **WHEELS).stdout)
    roots = {
        installation["root"]
        for installation in listing["installations"]
        if any(component["name"] == "cudart" for component in installation["components"])
    }
    hidden = hiding(sorted(roots, reverse=True))
    result = run(*hidden, GPU / f"{name}_built_in", SOFTCU_DEBUG=1, **WHEELS)
    assert "taking the built-in runtime" in result.stderr
    assert result.stdout == run(*hidden, GPU / f"{name}_static").stdout != ""
    # Where a shared runtime is to be had, the built-in one stays idle.
    assert program(f"{name}_built_in").stdout == result.stdout


def folders_of(soname, name):
    """Where the dynamic loader finds a library for one of the programs, if anywhere."""
    return re.findall(rf"=> (/.*)/{soname}", run("ldd", GPU / name, inherit=True).stdout)


def test_run_serves_an_unchanged_program_from_wheels_only_if_it_must(tmp_path):
    command = [SOFTCU, "run", "--", GPU / "demo_direct"]
    for hidden in [], folders_of("libcublas.so.13", "demo_direct"):
        variables = {"XDG_CACHE_HOME": tmp_path, "LD_DEBUG": "libs", **WHEELS}
        result = run(*hiding(hidden), *command, inherit=True, **variables)
        assert result.stdout.endswith("It matches the CPU's result\n")
        links = re.findall(rf"calling init: {tmp_path}/.*/libcublas.so.13", result.stderr)
        assert len(links) == len(hidden)


def bridged(tmp_path, name, *arguments, hidden=(), **variables):
    """The output under `softcu run`, and the sonames that got a bridge."""
    require((GPU / name).exists(), f"{name} was not built", "SOFTCU_REQUIRE_GPU")
    variables |= {"SOFTCU_NVFATBIN_PATH": GPU / "nvfatbin-13.0", "XDG_CACHE_HOME": tmp_path}
    command = *hiding(hidden), SOFTCU, "run", GPU / name, *arguments
    result = run(*command, inherit=True, **variables, **WHEELS)
    return result.stdout, re.findall(r"needs (\S+) .* is given a bridge", result.stderr)


@pytest.mark.parametrize(
    "name", ["cublas", "cublasLt", "cufft", "cusolver", "nvJitLink", "nvfatbin"]
)
def test_a_prebuilt_program_for_12_gets_right_results_through_each_bridge(name, tmp_path):
    output, sonames = bridged(tmp_path, "libraries_12_prebuilt", name)
    assert [output] == [f"{line}\n" for line in LIBRARY_RESULTS if line.split()[0] == name]
    assert {"libcudart", f"lib{name}"} <= {soname.partition(".")[0] for soname in sonames}


def test_a_prebuilt_program_for_12_compiles_and_launches_through_bridges(tmp_path):
    output, sonames = bridged(tmp_path, "demo_12_prebuilt")
    assert output.endswith("It matches the CPU's result\n") and "libnvrtc.so.12" in sonames


@pytest.mark.parametrize("arguments", [[], ["batches"]])
def test_a_prebuilt_program_runs_on_the_other_majors_runtime(arguments, tmp_path):
    expected = program("majors_13", *arguments).stdout
    assert bridged(tmp_path, "majors_12_prebuilt", *arguments) == (expected, ["libcudart.so.12"])
    found = folders_of("libcudart.so.13", "majors_13_prebuilt")
    only_12 = {"SOFTCU_CUDART_PATH": GPU / "runtime-12.9", "hidden": found}
    on_12 = bridged(tmp_path, "majors_13_prebuilt", *arguments, **only_12)
    assert on_12 == (expected, ["libcudart.so.13"])


def doctor(*arguments):
    return json.loads(run(SOFTCU, "doctor", "--json", *arguments, inherit=True, **WHEELS).stdout)


def test_doctor_runs_a_kernel_and_has_no_warning():
    report = doctor()
    assert [each for each in report["findings"] if each["severity"] != "note"] == []
    assert {"name": "compile and run", "passed": True} in report["probes"]
    assert report["gpus"][0]["architecture"] >= 75


def test_doctor_explains_hidden_gpus():
    result = run(SOFTCU, "doctor", code=1, inherit=True, CUDA_VISIBLE_DEVICES="")
    assert "unset CUDA_VISIBLE_DEVICES" in result.stdout


@pytest.mark.parametrize("package", ["torch", "cupy"])
def test_doctor_names_the_files_that_a_package_really_loads(package):
    require(importlib.util.find_spec(package), f"needs {package}", "SOFTCU_REQUIRE_GPU")
    work = "a = x.ones((8, 8)); a = a.cuda() if hasattr(a, 'cuda') else a; x.fft.fft(a @ a + 1)"
    script = f"import {package} as x; {work}; print(open('/proc/self/maps').read())"
    maps = run(sys.executable, "-c", script, inherit=True).stdout
    loaded = {os.path.realpath(path) for path in re.findall(r"/.+", maps)}
    stems = {Path(path).name.partition(".so")[0] for path in loaded}
    named = {
        os.path.realpath(need["path"])
        for need in doctor("--no-probes", package)["subject"]["needs"]
        if need["path"] and need["soname"].partition(".so")[0] in stems
    }
    assert len(named) >= 4
    assert named - loaded == set()


@pytest.mark.parametrize("name", EXPECTED)
def test_lifetimes(name, data):
    assert program("lifetimes", name, data, cwd=data.parent, **WHEELS).stdout == EXPECTED[name]


@pytest.mark.parametrize("way", WAYS_TO_EXIT)
def test_lifetimes_end_with_cufile_open_and_callbacks_pending(way, data):
    def leave(_):
        return program("lifetimes", "exit_while_busy", f"{way}:{data}", cwd=data.parent, **WHEELS)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        assert [result.stdout for result in pool.map(leave, range(25))] == ["exit "] * 25


def test_the_doctors_verdict_on_kernels_is_what_the_gpu_does():
    outcomes = {}
    for path in GPU.glob("launch_*"):
        report = json.loads(program("softcu", "doctor", "--json", path, code=None).stdout)
        errors = [each["id"] for each in report["findings"] if each["severity"] == "error"]
        outcomes[path.name] = (
            program(path.name).stdout.strip(),
            report["verdict"]["outcome"],
            *errors,
        )
    assert len(outcomes) == 6
    assert set(outcomes.values()) == {
        ("cudaSuccess", "runs"),
        ("cudaErrorNoKernelImageForDevice", "cannot-run", "no-kernel-image"),
    }, outcomes
