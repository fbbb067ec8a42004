"""softcu in the place of cuda.bindings and cuda.pathfinder."""

import concurrent.futures
import importlib.util
import sys
import xml.etree.ElementTree
from pathlib import Path

import pytest
from environments import Environment
from support import HERE, MODULES, ROOT, execute, needs_newest_peer, run, wheels

sys.path.insert(0, str(ROOT / "tools"))
from real_packages import installed

ALIAS = "-m", "softcu", "run", "--alias-cuda", "--"
COMPILE = """
    from cuda.core import Program, ProgramOptions
    import sys
    source = 'extern "C" __global__ void k() {}'
    options = ProgramOptions(arch="sm_90", link_time_optimization=True)
    part = Program(source, "c++", options).compile("ltoir")
    cubin = Program(source, "c++", ProgramOptions(arch="sm_90")).compile("cubin")
    print(bytes(cubin.code[1:4]), len(part.code) > 0, sys.modules["cuda.bindings"].__name__)
    try: Program("nonsense", "c++", ProgramOptions(arch="sm_90")).compile("cubin")
    except Exception as error: print("NVRTC_ERROR_COMPILATION" in str(error))
"""


def folder_of(package):
    return Path(importlib.util.find_spec(package).origin).parent


@pytest.fixture
def bare(tmp_path):
    """An environment with softcu alone."""
    return Environment(tmp_path / "env", XDG_CACHE_HOME=tmp_path / "cache", PYTHONPATH="")


@pytest.fixture
def with_cuda_core(bare):
    (bare.site / "cuda").mkdir()
    (bare.site / "cuda/core").symlink_to(folder_of("cuda.core"))
    for each in folder_of("numpy").parent.glob("numpy*"):
        (bare.site / each.name).symlink_to(each)
    return bare


def test_both_names_give_one_module():
    names = [f"bindings.{prefix}{module}" for module in MODULES for prefix in ("", "cy")]
    run(
        f"""
        import importlib, importlib.util, softcu, sys
        softcu.alias_cuda()
        finders = list(sys.meta_path)
        for name in {["bindings", "bindings.utils", "pathfinder", *names]}:
            assert importlib.util.find_spec("cuda." + name).origin.startswith(softcu.__path__[0])
            module = importlib.import_module("cuda." + name)
            assert module is sys.modules["softcu." + name], name
            assert module.__name__ == module.__spec__.name == "softcu." + name
        softcu.alias_cuda()
        assert sys.meta_path == finders
        assert "cuda/bindings" not in open("/proc/self/maps").read()
        """
    )


def test_what_softcu_lacks_is_not_taken_from_nvidias_package():
    result = run("import softcu; softcu.alias_cuda(); import cuda.bindings.cudla", check=False)
    assert "ModuleNotFoundError: No module named 'cuda.bindings.cudla'" in result.stderr


@pytest.mark.parametrize("name", ["cuda.bindings", "cuda.pathfinder"])
def test_it_refuses_once_nvidias_package_is_imported(name):
    result = run(
        f"""
        import softcu, sys, {name}
        finders = list(sys.meta_path)
        try: softcu.alias_cuda()
        except softcu.Error as error: print(error, sys.meta_path == finders)
        """
    )
    assert result.stdout.startswith(f"{name} is already imported, from {folder_of(name)}")
    assert result.stdout.endswith("softcu run --alias-cuda True\n")


def test_cuda_is_a_namespace_even_where_nothing_installs_it(bare, tmp_path):
    (tmp_path / "later/cuda").mkdir(parents=True)
    (tmp_path / "later/cuda/other.py").write_text("")
    code = f"""
        import softcu, sys
        softcu.alias_cuda()
        from cuda import pathfinder
        sys.path.append("{tmp_path}/later")
        import cuda.other
        print(pathfinder.__name__, cuda.other.__file__)"""
    assert bare.run(code) == f"softcu.pathfinder {tmp_path}/later/cuda/other.py"


def test_every_way_to_ask_for_the_version_gives_softcus(bare):
    stale = bare.site / "cuda_bindings-12.9.0.dist-info"
    stale.mkdir()
    (stale / "METADATA").write_text("Name: cuda-bindings\nVersion: 12.9.0\n")
    code = """
        import importlib.metadata as metadata, softcu
        softcu.alias_cuda()
        from cuda import bindings, pathfinder
        from cuda.bindings._version import __version_tuple__ as numbers
        assert metadata.version("cuda-bindings") == bindings.__version__ == "%d.%d.%d" % numbers
        assert metadata.version("cuda_pathfinder") == pathfinder.__version__
        print([each.version for each in metadata.distributions()])"""
    assert bare.run(code) == "['12.9.0']"


def test_threads_that_import_at_once_get_one_module():
    run(
        """
        import concurrent.futures, softcu, sys
        softcu.alias_cuda()
        sys.setswitchinterval(1e-6)
        def load(_):
            import cuda.bindings.driver as driver
            return driver
        with concurrent.futures.ThreadPoolExecutor(8) as pool:
            assert set(pool.map(load, range(8))) == {sys.modules["softcu.bindings.driver"]}
        """
    )


def test_run_aliases_in_the_program_and_its_children(tmp_path):
    (tmp_path / "mine.py").write_text("")
    child = "import mine, sys, cuda.bindings.nvrtc as nvrtc; print(nvrtc.__name__, *sys.argv[1:])"
    parent = "import subprocess, sys; subprocess.run([sys.executable, '-c', *sys.argv[1:]])"
    program = sys.executable, "-c", parent, child, "--alias-cuda"
    options = {"path": [tmp_path, wheels(13)], "XDG_CACHE_HOME": tmp_path}
    for flags, package in [
        (["--cuda-major", "13", "--alias-cuda"], "softcu"),
        (["--alias-cuda", "--no-bridges", "--"], "softcu"),
        ([], "cuda"),
    ]:
        result = execute(sys.executable, "-m", "softcu", "run", *flags, *program, **options)
        assert result.stdout == f"{package}.bindings.nvrtc --alias-cuda\n"


def test_run_names_an_interpreter_that_lacks_softcu(bare, tmp_path):
    (bare.site / "softcu").unlink()
    python = bare.folder / "bin/python"
    options = {"path": [wheels(13)], "XDG_CACHE_HOME": tmp_path, "check": False}
    result = execute(sys.executable, *ALIAS, python, "-c", "import cuda.bindings", **options)
    assert f"fix: {python} -m pip install softcu" in result.stderr


@needs_newest_peer
@pytest.mark.parametrize("major", [12, 13])
def test_cuda_core_compiles_with_neither_of_nvidias_packages(with_cuda_core, major):
    with_cuda_core.link(wheels(major))
    assert (
        "cannot import name 'bindings'"
        in with_cuda_core.python("-c", "import cuda.core", check=False).stderr
    )
    output = with_cuda_core.run(
        f"    import softcu; softcu.alias_cuda(){COMPILE}", SOFTCU_CUDA_MAJOR=major
    )
    assert output.splitlines() == ["b'ELF' True softcu.bindings", "True"]


@needs_newest_peer
@pytest.mark.large
@pytest.mark.timeout(600)
@pytest.mark.parametrize("version", ["0.7.0", "1.0.1", "1.2.2"])
def test_earlier_releases_of_cuda_core(with_cuda_core, version):
    (with_cuda_core.site / "cuda/core").unlink()
    release = installed(f"cuda-core=={version}", "--no-deps")
    (with_cuda_core.site / "cuda/core").symlink_to(release / "cuda/core")
    with_cuda_core.link(wheels(13))
    code = """
        import softcu
        softcu.alias_cuda()
        from cuda import core
        program = core.Program("__global__ void k() {}", "c++", core.ProgramOptions(arch="sm_90"))
        print(core.__version__, bytes(program.compile("cubin").code[1:4]), core.system.Device)"""
    assert with_cuda_core.run(code).startswith(f"{version} b'ELF' <class")


@needs_newest_peer
def test_cuda_core_without_a_driver_gives_softcus_cause(with_cuda_core):
    with_cuda_core.link(wheels(13))
    code = "import os; os.environ['SOFTCU_CUDA_PATH'] = '/no/driver'; import cuda.core as c; c.Device()"
    result = with_cuda_core.python(
        *ALIAS, with_cuda_core.folder / "bin/python", "-c", code, check=False
    )
    assert result.returncode == 1
    assert "DynamicLibNotFoundError" in result.stderr and "/no/driver" in result.stderr


@needs_newest_peer
@pytest.mark.parametrize("module", ["driver", "nvrtc", "nvvm", "nvjitlink"])
def test_the_private_tables_of_addresses(module, fakes):
    code = f"""
        import site, sys
        site.getsitepackages = lambda: sys.path
        from cuda.bindings._internal import {module} as peers
        from softcu.bindings._internal import {module} as own
        ours, theirs = own._inspect_function_pointers(), peers._inspect_function_pointers()
        assert set(theirs) <= set(ours), set(theirs) - set(ours)
        if "{module}" == "driver":
            import ctypes
            alloc = ctypes.cast(ctypes.CDLL("libcuda.so.1").cuMemAlloc_v2, ctypes.c_void_p).value
            assert own._inspect_function_pointer("__cuMemAlloc_v2") == alloc
            assert ours["__cuStreamGetDevice"] == 0
        else:
            assert {{key: ours[key] for key in theirs}} == theirs
        """
    run(code, path=[wheels(13)], **fakes)


def test_enums_can_be_derived_from_the_bindings_own_class():
    from softcu.bindings import runtime
    from softcu.bindings._internal._fast_enum import FastEnum, FastEnumMetaclass

    class Colour(FastEnum):
        RED = 1
        BLUE = 2, "Like the sky"

    assert [(each.name, each.value) for each in Colour] == [("RED", 1), ("BLUE", 2)]
    assert Colour(2) is Colour.BLUE and Colour.BLUE.__doc__ == "Like the sky"
    assert isinstance(runtime.cudaRoundMode.cudaRoundZero, FastEnum)
    assert isinstance(runtime.cudaRoundMode, FastEnumMetaclass)


def under_the_alias(*arguments, cache, **options):
    return execute(
        sys.executable, *ALIAS, sys.executable, *arguments, XDG_CACHE_HOME=cache, **options
    )


@pytest.mark.gpu
def test_cuda_core_allocates_launches_and_captures_a_graph(tmp_path):
    script = HERE / "scenarios/cuda_core_on_a_gpu.py"
    assert under_the_alias(script, cache=tmp_path).stdout.splitlines() == [
        "softcu.bindings.driver",
        "launch [10, 11, 12, 13]",
        "captured [10, 11, 12, 13]",
        "graph [210, 211, 212, 213]",
        "too much CUDA_ERROR_OUT_OF_MEMORY",
        "True True",
    ]


@pytest.mark.gpu
def test_cupy_runs(tmp_path):
    script = HERE / "scenarios/cupy_under_the_alias.py"
    result = under_the_alias(script, cache=tmp_path, CUPY_CACHE_DIR=tmp_path)
    assert result.stdout == "[1.0, 3.0, 5.0, 7.0] [[2.0, 3.0], [6.0, 11.0]] 6.0\n"


@pytest.mark.gpu
def test_numba_cudas_driver_tests_pass_as_on_cuda_bindings(tmp_path):
    def passed(report):
        cases = xml.etree.ElementTree.parse(tmp_path / report).iter("testcase")
        faults = "failure", "error", "skipped"
        good = [case for case in cases if all(case.find(fault) is None for fault in faults)]
        return {(case.get("classname"), case.get("name")) for case in good}

    tests = [
        *("-m", "pytest", "-q", "--tb=short", "-p", "numba_fixtures", "--import-mode=importlib"),
        *("-o", "consider_namespace_packages=true", "--continue-on-collection-errors"),
        *("--pyargs", "numba.cuda.tests.cudadrv"),
    ]
    options = {"path": [HERE / "scenarios"], "cwd": tmp_path, "check": False}
    with concurrent.futures.ThreadPoolExecutor() as pool:
        peers = pool.submit(execute, sys.executable, *tests, "--junitxml=peer.xml", **options)
        own = under_the_alias(*tests, "--junitxml=own.xml", cache=tmp_path, **options)
    print(len(passed("own.xml")), "pass under the alias, and", len(passed("peer.xml")), "without")
    assert len(passed("peer.xml")) > 150, peers.result().stdout[-8000:]
    assert passed("peer.xml") - passed("own.xml") == set(), own.stdout[-8000:]
