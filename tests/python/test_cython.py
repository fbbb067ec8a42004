"""The Cython layer: its capsules, and an extension that is built against it."""

import importlib
import re
import sys

import pytest
from support import HERE, MODULES, ROOT, WITHOUT_SHARED_RUNTIME, needs_newest_peer, run, wheels

sys.path.insert(0, str(ROOT / "tools"))
import api_tables
import cython_extensions

NO_DRIVER = {"SOFTCU_CUDA_PATH": "/no/driver"}
LAST_CALL = """
import ctypes, os
def last_call(soname="libcuda.so.1"):
    return ctypes.c_char_p.in_dll(ctypes.CDLL(soname), "last_call").value.decode()
"""


@pytest.fixture(scope="module")
def use(tmp_path_factory):
    """Runs code that has the extension as `user`, and gives what it prints."""
    folder = tmp_path_factory.mktemp("extension")
    headers = wheels(13) / "nvidia/cu13/include"
    cython_extensions.build(HERE / "cython/user.pyx", folder, [headers], "-Wall", "-Werror")

    def run_with_extension(code, path=(), **options):
        program = f"import softcu, user\n{LAST_CALL}\n{code}"
        return run(program, path=[folder, *path], **options).stdout.strip()

    return run_with_extension


def signatures(package, module):
    capsules = importlib.import_module(f"{package}.bindings.cy{module}").__pyx_capi__
    return {name: repr(capsule).split('"')[1] for name, capsule in capsules.items()}


@needs_newest_peer
@pytest.mark.parametrize("module", MODULES)
def test_extensions_built_for_cuda_bindings_find_every_function(module):
    own, peers = signatures("softcu", module), signatures("cuda", module)
    assert len(peers) > 10
    assert {name: own.get(name) for name in peers} == peers


def test_importing_loads_no_library(use, fakes):
    code = (
        "print([line for line in open('/proc/self/maps') if '/libcu' in line or '/libnv' in line])"
    )
    assert use(code, path=[wheels(13)], **fakes) == "[]"


@pytest.mark.parametrize("major", [12, 13])
def test_one_build_compiles_with_either_major(use, major):
    code = """major, ptx = user.compile_to_ptx(b'extern "C" __global__ void k() {}')
print(major, b".entry k(" in ptx)"""
    assert use(code, path=[wheels(major)], SOFTCU_CUDA_MAJOR=major) == f"{major} True"


def test_arguments_and_statuses_pass_unchanged(use, fakes):
    code = """import struct
for first_and_later_call in range(2):
    launched = (ctypes.c_char * 76).in_dll(ctypes.CDLL("libcuda.so.1"), "launched")
    launched.raw = bytes(76)
    print(user.attribute(9), user.awkward_arguments(), struct.unpack("9Qi", launched.raw))"""
    line = "(101, 9010) (3002001, 0) (1, 2, 3, 4, 5, 6, 7, 2, 0, 77)"
    assert use(code, **fakes).splitlines() == [line, line]


@pytest.mark.parametrize("per_thread", [0, 1])
def test_each_capsule_reaches_its_own_symbol(idle_fakes, per_thread):
    code = """
from softcu.bindings import cydriver, cynvml
address_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi))
for module, soname in (cydriver, "libcuda.so.1"), (cynvml, "libnvidia-ml.so.1"):
    for name, capsule in module.__pyx_capi__.items():
        if name not in ("cuDriverGetVersion", "cuGetProcAddress", "nvmlErrorString"):  # Faked by hand
            ctypes.CFUNCTYPE(None)(address_in(capsule, repr(capsule).split('"')[1].encode()))()
            print(name, last_call(soname))
"""
    result = run(LAST_CALL + code, SOFTCU_PER_THREAD_DEFAULT_STREAM=per_thread, **idle_fakes)
    reached = dict(map(str.split, result.stdout.splitlines()))
    assert len(reached) > 900
    assert reached["cuMemcpyHtoD"] == "cuMemcpyHtoD_v2" + "_ptds" * per_thread
    assert reached["cuStreamQuery"] == "cuStreamQuery" + "_ptsz" * per_thread
    assert reached.pop("cuGraphInstantiate") == "cuGraphInstantiateWithFlags"
    assert [n for n in reached if not re.fullmatch(rf"{n}(_v\d)?(_pt..)?", reached[n])] == []


def test_an_older_driver_is_adapted_to_or_named(use, fakes):
    code = """print(user.create_context(), last_call())
try: user.stream_device()
except softcu.Error as error: print(type(error).__name__, error.cause[:27], error.fix)"""
    assert use(code, **fakes).splitlines() == [
        "0 cuCtxCreate_v2",
        "Error cuStreamGetDevice is not in update the driver",
    ]


def test_a_missing_library_raises_its_cause_and_is_looked_for_again(use, fakes):
    code = f"""
try: user.attribute(0)
except softcu.pathfinder.DynamicLibNotFoundError as error: print("/no/driver" in error.cause)
os.environ["SOFTCU_CUDA_PATH"] = "{fakes["SOFTCU_CUDA_PATH"]}"
print(user.attribute(1))"""
    assert use(code, **NO_DRIVER).splitlines() == ["True", "(0, 1010)"]


def test_a_first_call_does_not_wait_for_the_gil(use, fakes):
    code = "print(user.initialize_on_a_c_thread())"
    assert use(code, **fakes) == "0"
    assert use(code, **NO_DRIVER) == "100"  # CUDA_ERROR_NO_DEVICE


def test_cufile_reports_a_missing_library_in_its_results(use):
    assert use("print(user.cufile_failures())", SOFTCU_CUFILE_PATH="/none") == "(5001, -5001)"


def test_exit_while_threads_fail_in_their_first_calls(use):
    code = """import threading, time
def fail():
    while True:
        try: user.attribute(0)
        except softcu.Error: pass
for _ in range(4): threading.Thread(target=fail, daemon=True).start()
time.sleep(0.2)
print("done")"""
    assert use(code, **NO_DRIVER) == "done"


@pytest.mark.parametrize(("major", "version"), [(12, 12090), (13, 13000)])
def test_the_runtime(use, major, version):
    code = "print(user.runtime_version(), user.local_runtime_version(), *user.runtime_structs())"
    assert use(code, path=[wheels(major)], SOFTCU_CUDA_MAJOR=major) == (
        f"{version} {version} {{'width': 1, 'height': 2, 'depth': 3}} "
        "{'x': 4, 'y': 5, 'z': 6} (1, 2, 3, 4) 4"
    )


def test_the_static_runtime_is_no_local_one(use):
    code = """print(user.runtime_version())
try: user.local_runtime_version()
except softcu.pathfinder.DynamicLibNotFoundError: print("none")"""
    assert use(code, **WITHOUT_SHARED_RUNTIME).split() == ["12090", "none"]


def test_the_headers_of_cuda_12_are_refused(tmp_path):
    (tmp_path / "old.pyx").write_text("from softcu.bindings cimport cydriver")
    headers = wheels(12) / "nvidia/cuda_runtime/include"
    with pytest.raises(RuntimeError, match="compiled with CUDA 13's headers"):
        cython_extensions.build(tmp_path / "old.pyx", tmp_path, [headers])


@pytest.mark.large
def test_the_extension_also_builds_as_cpp(tmp_path, fakes):
    headers = wheels(13) / "nvidia/cu13/include"
    source = HERE / "cython/user.pyx"
    cython_extensions.build(source, tmp_path, [headers], "-Wall", "-Werror", in_cpp=True)
    result = run("import user; print(user.attribute(2))", path=[tmp_path], **fakes)
    assert result.stdout == "(0, 2010)\n"


def newest_rows(api, macro, keys):
    release = api.releases[-1]
    rows = api_tables.rows(api.table, macro)
    return [row for row in rows if api_tables.holds(row[keys], row[keys + 1], release)]


@pytest.mark.large
@pytest.mark.timeout(900)
@pytest.mark.parametrize("overlay", sorted(api_tables.API.glob("*.cython")), ids=lambda p: p.stem)
def test_every_declaration_agrees_with_the_headers_and_the_capsules(overlay, tmp_path):
    api = api_tables.Api(overlay.stem)
    module = api_tables.rows(overlay.with_suffix(".python"), "MODULE")[0][0]
    # A member's unnamed type has a row, but no name in C.
    fields = newest_rows(api, "FIELD", 2)
    unnamed = {f"{row[0]}_{row[1]}" for row in fields if row[6].startswith("unnamed")}
    facts = {f"<uintptr_t>c.{name} != 0": 1 for name in signatures("softcu", module)}
    facts |= {f"<c.{row[0]}*>NULL == NULL": 1 for row in newest_rows(api, "TYPEDEF", 1)}
    for name, _, _, size, _ in newest_rows(api, "STRUCT", 1):
        facts |= {} if name in unnamed else {f"sizeof(c.{name})": int(size)}
    for name, path, _, _, offset, _, _ in fields:
        member = re.sub(r"\b(from|in|lambda|include)\b", r"\1_", path)
        place = f"<uintptr_t>&(<c.{name}*>NULL).{member}"
        facts |= {} if name in unnamed else {place: int(offset)}
    for _, name, _, _, value in newest_rows(api, "ENUMERATOR", 2) + newest_rows(api, "STATUS", 2):
        facts[f"<int>c.{name}"] = (int(value) + 2**31) % 2**32 - 2**31
    for name, _, _, value in newest_rows(api, "CONSTANT", 1):
        facts[f"<int><uintptr_t>c.{name}"] = (int(value) + 2**31) % 2**32 - 2**31
    lines = [f"values[{index}] = {fact}" for index, fact in enumerate(facts)]
    (tmp_path / "everything.pyx").write_text(
        f"from libc.stdint cimport uintptr_t\nfrom softcu.bindings cimport cy{module} as c\n"
        + "\n".join([f"cdef long long[{len(facts)}] values", *lines, "print(*values)"])
    )
    headers = api.include_folders(api.releases[-1])
    cython_extensions.build(tmp_path / "everything.pyx", tmp_path, headers)
    values = run("import everything", path=[tmp_path]).stdout.split()
    assert dict(zip(facts, map(int, values), strict=True)) == facts


@pytest.mark.gpu
def test_the_last_error_is_shared_with_python_and_with_nobody_else(use):
    code = """from softcu.bindings import runtime
shared = ctypes.CDLL(softcu.load("cudart").path)
print(user.set_device(99), shared.cudaPeekAtLastError(), int(runtime.cudaGetLastError()[0]))
print(int(runtime.cudaSetDevice(99)[0]), user.last_error(), user.last_error())
print(shared.cudaSetDevice(99), user.set_device(0), user.last_error(), shared.cudaGetLastError())"""
    assert use(code).splitlines() == ["101 0 101", "101 101 0", "101 0 0 101"]


@pytest.mark.gpu
def test_a_launch_and_a_callback_that_needs_no_gil(use):
    code = """source = b'extern "C" __global__ void fill(int* out) { *out = 42; }'
print(user.run_on_the_gpu(user.compile_to_ptx(source)[1]))"""
    assert use(code) == "(False, 42, 1)"
