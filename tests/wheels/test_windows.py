"""The wheel for Windows, under Wine. Run it inside tests/cross/with_wine.sh."""

import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import real_packages
from wheel_targets import ROOT
from windows_environment import (
    SOURCES,
    Environment,
    build_extension,
    execute,
    mingw,
    native,
    shown,
    wheels,
)

COMPILERS = ["cuda-runtime", "cuda-crt", "cuda-nvrtc", "nvvm", "nvjitlink", "nvfatbin"]
KERNEL = 'extern "C" __global__ void wave() {}'

# As ctranslate2 does it. Without a mode, ctypes would search other folders.
ASK_CUBLAS_12 = """
import ctypes
major = ctypes.c_int()
print(ctypes.CDLL("cublas64_12.dll", winmode=0).cublasGetProperty(0, ctypes.byref(major)), major.value)
"""

# NVRTC opens a second DLL by its bare name as it compiles.
COMPILE_WITH_NVRTC_12 = """
import ctypes
nvrtc, program = ctypes.CDLL("nvrtc64_120_0.dll"), ctypes.c_void_p()
nvrtc.nvrtcCreateProgram(ctypes.byref(program), b"__global__ void k() {}", None, 0, None, None)
print(nvrtc.nvrtcCompileProgram(program, 0, None))
"""


def cuda12():
    return wheels("12.9", "compilers", COMPILERS)


def cuda13():
    return wheels("13.0", "compilers", COMPILERS)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """It has CUDA 13's wheels, in a folder that the code page cannot spell."""
    assert "WINEPREFIX" in os.environ, "run this under tests/cross/with_wine.sh"
    environment = Environment(tmp_path_factory.mktemp("windows") / "größe 日本語")
    environment.add(cuda13())
    yield environment
    shutil.rmtree(environment.folder)


@pytest.fixture
def env(installed):
    """Each test gets the environment as it was installed."""
    before = set(installed.site.iterdir())
    yield installed
    for path in set(installed.site.iterdir()) - before:
        shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.fixture(scope="module")
def fakes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fakes")
    mingw("-shared", SOURCES / "driver.cpp", "-o", folder / "fake.dll")
    for name in "nvcuda.dll", "nvml.dll":
        shutil.copy(folder / "fake.dll", folder / name)
    return dict.fromkeys(["SOFTCU_CUDA_PATH", "SOFTCU_NVML_PATH"], native(folder))


def test_the_binaries_need_none_of_mingws_dlls(env):
    binaries = [
        path for kind in ("pyd", "exe", "dll") for path in env.site.glob(f"softcu/**/*.{kind}")
    ]
    listing = execute("x86_64-w64-mingw32-objdump", "-p", *binaries).stdout
    needed = set(re.findall(r"dll name: (\S+)", listing.lower()))
    assert len(binaries) > 4
    assert needed == {"kernel32.dll", "msvcrt.dll", "python312.dll", "shell32.dll"}


def test_every_module_and_name_is_made_without_loading_cuda(env):
    program = """
import importlib, pkgutil, softcu, softcu.bindings
from softcu import _native, callback, cufile_driver, jit, pathfinder
count = 0
for _, name, _ in pkgutil.iter_modules(softcu.bindings.__path__):
    if "cufile" not in name:
        module = importlib.import_module(f"softcu.bindings.{name}")
        count += len([getattr(module, each) for each in dir(module) if "dtype" not in each])
print(count > 3000, [path for path in _native.loaded_objects() if "/nvidia/" in path])
print(sorted(name for name, has in softcu.features().items() if not has))"""
    assert env.run(program) == ["True []", "['cufile', 'static_runtime']"]


@pytest.mark.parametrize("major", [12, 13])
def test_it_compiles_a_kernel_with_the_real_nvrtc(env, major):
    program = f"""
import softcu
output = softcu.jit.compile('#include <library_types.h>\\n{KERNEL}', arch="compute_80")
print(output.compiler.cuda_major, b".entry wave(" in output.code)
try: softcu.jit.compile(b"#error caf\\xe9")
except softcu.Error as error: print("#error directive: caf" in error.cause)"""
    result = env.run(program, PYTHONPATH=native(cuda12()), SOFTCU_CUDA_MAJOR=major)
    assert result == [f"{major} True", "True"]


@pytest.mark.parametrize("major", [12, 13])
def test_the_bindings_drive_the_real_compilers(env, major):
    scenario = native(ROOT / "tests/python/scenarios/compilers.py")
    variables = {"PYTHONPATH": native(cuda12()), "SOFTCU_CUDA_MAJOR": major}
    output = env.python("-B", scenario, "softcu", **variables).stdout
    assert f"nvrtc ('NVRTC_SUCCESS=0', {major}, " in output and f"nvfatbin ({major}, " in output
    assert "b'_Z5scaleILi4EEvPi'" in output and re.search(r"^fatbin \w{64}", output, re.MULTILINE)


@pytest.mark.parametrize(
    ("major", "answers"),
    [
        (12, "12090 cudaErrorInsufficientDriver"),
        (13, "None cudaErrorNotSupported"),  # Without a driver, it does not even tell its version.
    ],
)
def test_the_real_runtime_answers_without_a_driver(env, major, answers):
    program = """
from softcu.bindings import runtime
print(runtime.getLocalRuntimeVersion()[1], runtime.cudaGetDeviceCount()[0].name)"""
    assert env.run(program, PYTHONPATH=native(cuda12()), SOFTCU_CUDA_MAJOR=major) == [answers]


def test_the_pathfinder_gives_windows_paths(env):
    program = """
import ctypes
from softcu import pathfinder
nvrtc = pathfinder.load_nvidia_dynamic_lib("nvrtc")
print(nvrtc.abs_path, nvrtc.found_via, nvrtc._handle_uint == ctypes.CDLL(nvrtc.abs_path)._handle)
print(pathfinder.load_nvidia_dynamic_lib("nvrtc-builtins").was_already_loaded_from_elsewhere)
print(pathfinder.find_nvidia_header_directory("cudart"))
print(pathfinder.locate_bitcode_lib("device").filename)"""
    folder = env.site / "nvidia/cu13"
    assert env.run(program) == [
        f"{native(folder / 'bin/x86_64/nvrtc64_130_0.dll')} site-packages True",
        "True",
        native(folder / "include"),
        "libdevice.10.bc",
    ]


def test_the_alias_serves_a_child(env):
    child = "from cuda.bindings import nvrtc; print(nvrtc.__name__, nvrtc.nvrtcVersion()[1])"
    result = env.softcu("run", "--alias-cuda", "--", native(env.interpreter), "-c", child)
    assert result.stdout == "softcu.bindings.nvrtc 13\n"


def test_cufile_says_that_it_is_absent(env):
    program = """
import softcu
for code in ["import softcu.bindings.cufile", "import softcu.bindings.cycufile",
             "softcu.cufile_driver.driver_open()", "softcu.pathfinder.load_nvidia_dynamic_lib('cufile')"]:
    try: exec(code)
    except Exception as error: print(type(error).__name__, "only for Linux" in str(error))
print("cufile" in softcu.pathfinder.SUPPORTED_NVIDIA_LIBNAMES)"""
    assert env.run(program) == [
        "ModuleNotFoundError True",
        "ModuleNotFoundError True",
        "Error True",
        "DynamicLibNotAvailableError True",
        "False",
    ]


def test_calls_follow_windows_convention(env, fakes):
    program = """
import ctypes
from softcu.bindings import driver
handle = driver.CUipcMemHandle()
ctypes.memmove(handle.getPtr(), bytes([1, *[0] * 62, 2]), 64)
print(int(driver.cuIpcOpenMemHandle(handle, 3)[1]), hex(int(driver.cuMemAlloc(1 << 40)[1])))
print(driver.cuTexRefSetMipmapLevelClamp(0, 0.5, 2.0)[0].name)
seen = (ctypes.c_int64 * 3)()
def launch(first):
    parameters = (first, 1 << 40), (ctypes.c_long, ctypes.c_longlong)
    driver.cuLaunchKernel(ctypes.addressof(seen), 1, 2, 3, 4, 5, 6, 0, 0, parameters, 0)
launch(-7)
print(list(seen))
try: launch(1 << 35)
except OverflowError: print("too large for a long")"""
    assert env.run(program, **fakes) == [
        "3002001 0xf000010000000000",
        "CUDA_SUCCESS",
        f"[6, -7, {1 << 40}]",
        "too large for a long",
    ]


def test_a_long_has_32_bits_and_a_pointer_64(env, fakes):
    program = """
from softcu.bindings import nvml, runtime
for numbers in nvml.device_get_cpu_affinity(0, 2), nvml.device_get_topology_nearest_gpus(0, 0):
    print(memoryview(numbers).itemsize, *map(hex, memoryview(numbers).tolist()))
print(runtime.cudaPointerAttributes._type.size)"""
    assert env.run(program, **fakes) == ["4 0xf0000000 0xf0000001", "8 0x10000000000", "56"]


def test_callbacks_arrive_from_the_drivers_thread(env, fakes):
    program = """
import softcu, threading
from softcu.bindings import driver
print(softcu.callback.enqueue(0, lambda: threading.current_thread().name).result(30))
main = threading.get_ident()
for _ in range(3):
    driver.cuLaunchHostFunc(0, lambda data: print(data, threading.get_ident() != main), "direct")"""
    assert env.run(program, **fakes) == ["softcu.callback", *["direct True"] * 3]


def test_a_cython_extension_calls_through_the_capsules(env, fakes, tmp_path):
    headers = f"-I{cuda13()}/nvidia/cu13/include"
    shutil.copy(build_extension("user", tmp_path, env.site, headers), env.site)
    program = "import user; print(user.nvrtc_major(), user.awkward_arguments())"
    assert env.run(program, **fakes) == ["13 (3002001, 0, 6)"]
    assert (
        "DynamicLibNotFoundError: found no NVIDIA driver"
        in env.python("-c", program, code=1).stderr
    )


def test_the_doctor_probes_with_the_wheels_command(env):
    (line,) = env.run("import json, softcu; print(json.dumps(softcu.doctor()))")
    report = json.loads(line)
    probes = {probe["name"]: probe["passed"] for probe in report["probes"]}
    assert probes["nvrtc"] and probes["compile"] and all(probes.values())
    assert [finding["id"] for finding in report["findings"]] == ["driver-missing"]


def test_the_command_finds_the_environments_wheels(env):
    found = json.loads(env.softcu("find", "nvrtc", "--json").stdout)
    assert found["path"] == shown(env.site / "nvidia/cu13/bin/x86_64/nvrtc64_130_0.dll")
    assert "found no cudnn" in env.softcu("find", "cudnn", code=1).stderr


def test_a_program_links_against_the_wheels_archives(env, tmp_path):
    prefix = env.site / "softcu"
    headers = [f"-I{prefix}/include", f"-I{cuda13()}/nvidia/cu13/include"]
    archives = [f"-L{prefix}/lib", "-lsoftcu_link13_cudart", "-lsoftcu_link13_nvrtc", "-lsoftcu"]
    mingw(*headers, ROOT / "tests/cross/program.cpp", *archives, "-o", tmp_path / "program.exe")
    assert ".entry wave(" in env.softcu("run", "--", native(tmp_path / "program.exe")).stdout


@pytest.fixture(scope="module")
def linked_module(installed, tmp_path_factory):
    nvrtc = cuda12() / "nvidia/cuda_nvrtc"
    inputs = [f"-I{nvrtc}/include", nvrtc / "bin/nvrtc64_120_0.dll"]
    return build_extension("linked", tmp_path_factory.mktemp("linked"), installed.site, *inputs)


@pytest.fixture
def linked(env, linked_module):
    """Installs a module that links NVRTC 12, and gives the folder of that DLL."""
    shutil.copy(linked_module, env.site)
    return cuda12() / "nvidia/cuda_nvrtc/bin"


IMPORT_LINKED = "import linked; print(linked.major)"


def test_prepare_bridges_a_linked_dll_for_one_process(env, linked):
    prepare = "import softcu; print([each['bridged'] for each in softcu.prepare('linked')])"
    assert env.run(f"{prepare}; {IMPORT_LINKED}") == ["[True]", "13"]
    assert "DLL load failed" in env.python("-c", IMPORT_LINKED, code=1).stderr


def test_fix_loads_a_linked_dll_that_python_ignores_on_path(env, linked):
    on_path = {"WINEPATH": native(linked)}
    assert "DLL load failed" in env.python("-c", IMPORT_LINKED, code=1, **on_path).stderr
    assert "softcu fix linked" in env.softcu("doctor", "linked", code=1, **on_path).stdout
    run = env.softcu("run", "--for", "linked", "--", native(env.interpreter), "-c", "", **on_path)
    assert "fix: softcu fix linked" in run.stderr
    assert "linked is fixed" in env.softcu("fix", **on_path).stdout
    assert env.run(f"{IMPORT_LINKED}\n{COMPILE_WITH_NVRTC_12}", **on_path) == ["12", "0"]
    assert "softcu fix linked" not in env.softcu("doctor", "linked", **on_path).stdout


def test_a_fix_brings_what_the_real_dll_opens_later(env, linked):
    off_path = {"SOFTCU_PATH": native(linked)}
    assert "is given" in env.softcu("fix", "linked", **off_path).stdout
    assert env.run(f"{IMPORT_LINKED}\n{COMPILE_WITH_NVRTC_12}", **off_path) == ["12", "0"]


def test_fix_waits_for_other_commands_and_readers(env, linked):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: env.softcu("fix", "linked"), range(3)))
    assert all("linked is fixed" in result.stdout for result in results)
    program = """
import pathlib, subprocess, sys
from softcu._fix import sharing, store
for obstacle in lambda: sharing.locked(store.Store().site), lambda: store.Store().index.open():
    with obstacle():
        command = subprocess.Popen([sys.executable, "-m", "softcu", "fix", "linked"], stdout=-3)
        try: command.wait(4)
        except subprocess.TimeoutExpired: print("waits")
    print(command.wait(60))"""
    assert env.run(program) == ["waits", "0", "waits", "0"]


def test_fix_gives_ctranslate2_its_cublas_12_from_cuda_13(env):
    options = ["--platform=win_amd64", "--python-version=3.12", "--only-binary=:all:"]
    # NumPy 2 calls a function that Wine's C runtime lacks.
    packages = ["ctranslate2==4.9.5", "numpy==1.26.4"]
    env.add(real_packages.install("windows-ctranslate2", "--no-compile", *options, *packages))
    env.add(wheels("13.0", "cublas", ["cublas"]))
    before = set(env.site.iterdir())
    program = f"import ctranslate2{ASK_CUBLAS_12}"
    assert "cublas64_12.dll" in env.python("-c", program, code=1).stderr

    (package,) = json.loads(env.softcu("fix", "ctranslate2", "--json").stdout)["packages"]
    (provided,) = package["provided"]
    assert (provided["soname"], provided["bridged"]) == ("cublas64_12.dll", True)
    assert provided["path"] == shown(env.site / "nvidia/cu13/bin/x86_64/cublas64_13.dll")
    assert env.run(program) == ["0 13"]
    assert "bridge to cublas 13.1" in env.softcu("fix", "--list").stdout

    assert "no longer fixed" in env.softcu("fix", "--undo").stdout
    assert set(env.site.iterdir()) == before
    assert "cublas64_12.dll" in env.python("-c", program, code=1).stderr
