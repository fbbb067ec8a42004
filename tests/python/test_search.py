"""softcu.find, load, explain, jit and pathfinder."""

import inspect
import os
import pickle

import cuda.bindings
import cuda.pathfinder
import pytest
import softcu
import softcu.bindings
import softcu.pathfinder
from support import needs_newest_peer, run, wheels


@pytest.mark.parametrize(("major", "other"), [(12, 13), (13, 12)])
def test_sys_path_decides(major, other):
    run(
        f"""
        import ctypes, os, softcu
        found = softcu.find("NVRTC")
        assert (found.name, found.cuda_major) == ("nvrtc", {major})
        assert os.fspath(found).startswith("{wheels(major)}") and found.source.startswith("wheel")
        assert os.path.exists(softcu.find("nvrtc", headers=True).path + "/nvrtc.h")
        assert softcu.find("nvrtc", cuda_major={other}).cuda_major == {other}
        assert "{wheels(other)}" in softcu.explain("nvrtc")
        assert "libnvrtc" not in open("/proc/self/maps").read()
        library = softcu.load("nvrtc")
        assert library.path == found.path and library.symbol("absent") is None
        function = ctypes.CDLL("", handle=library.handle).nvrtcVersion
        assert library.symbol("nvrtcVersion") == ctypes.cast(function, ctypes.c_void_p).value
        assert not hasattr(ctypes.CDLL(None), "nvrtcVersion")
        """,
        path=[wheels(major), wheels(other)],
    )


def test_odd_entries_of_sys_path(tmp_path):
    run(
        f"""
        import os, sys, softcu
        assert "" in sys.path and os.getcwd() not in softcu.explain("nvrtc")
        odd = os.fsdecode(b"{tmp_path}/\\xff")
        os.symlink("{wheels(12)}", odd)
        sys.path[:0] = [None, "/a\\0b", "/\\ud800", odd]
        assert os.path.exists(softcu.find("nvrtc", cuda_major=12).path)
        """,
        cwd=wheels(12),
    )


def test_errors_have_a_cause_and_a_fix():
    with pytest.raises(softcu.Error) as caught:
        softcu.find("nvrtx")
    error = pickle.loads(pickle.dumps(caught.value))
    assert "nvrtx" in error.cause and "nvrtc" in error.fix and error.fix in str(error)


def test_a_name_that_is_no_text_is_unknown():
    with pytest.raises(softcu.Error, match="no component is named"):
        softcu.find("\udcff")


def test_results_and_functions_go_to_other_processes():
    run(
        """
        import pickle, pytest, softcu
        from concurrent.futures import ProcessPoolExecutor
        from softcu.bindings import nvrtc
        with ProcessPoolExecutor(1) as pool:
            output = pool.submit(softcu.jit.compile, "__global__ void k() {}").result()
            assert pool.submit(nvrtc.nvrtcVersion).result() == (0, 12, 9)
        found = softcu.find("nvrtc")
        assert b".entry" in output.code and repr(output.compiler) == repr(found)
        assert {output.compiler, softcu.load("nvrtc")} == {found} and found != softcu.find("nvvm")
        with pytest.raises(TypeError, match="its own process"):
            pickle.dumps(softcu.load("nvrtc"))
        """,
        path=[wheels(12)],
    )


def test_it_can_be_imported_again():
    code = """
        import sys
        from unittest import mock
        for _ in range(2):
            with mock.patch.dict(sys.modules):
                import softcu.callback
                from softcu.bindings import nvrtc
                print(nvrtc.nvrtcVersion()[1], isinstance(softcu.find("nvrtc"), softcu.Component))
        """
    result = run(code, path=[wheels(12)])
    assert (result.stdout, result.stderr) == ("12 True\n" * 2, "")


@needs_newest_peer
def test_the_versions_are_those_of_the_models():
    assert softcu.bindings.__version__ == cuda.bindings.__version__
    assert softcu.pathfinder.__version__ == cuda.pathfinder.__version__


@pytest.mark.parametrize("major", [12, 13])
def test_jit(major):
    run(
        f"""
        import pytest, softcu
        source = "#include <cuda_fp16.h>\\n__global__ void f(half* p) {{ int unused; *p = N; }}"
        output = softcu.jit.compile(source, arch="sm_80", flags=["-DN=1"], name="mine.cu")
        assert (output.format, output.code[:4]) == ("cubin", b"\\x7fELF")
        assert output.compiler.cuda_major == {major} and "mine.cu(2)" in output.log
        assert b".entry" in softcu.jit.compile(b"__global__ void f() {{}}", format="ptx").code
        with pytest.raises(softcu.Error, match='"N" is undefined'):
            softcu.jit.compile(source)
        """,
        path=[wheels(major)],
    )


def test_pathfinder_has_the_peers_names():
    names = [name for name in dir(cuda.pathfinder) if not name.startswith("_")]
    assert len(names) > 20
    for name in names:
        ours, theirs = getattr(softcu.pathfinder, name), getattr(cuda.pathfinder, name)
        if name.startswith("SUPPORTED"):
            assert set(theirs) <= set(ours) and type(ours) is type(theirs)
        elif isinstance(theirs, type) and issubclass(theirs, Exception):
            bases = [{base.__name__ for base in error.__mro__} for error in (theirs, ours)]
            assert bases[0] <= bases[1]
        else:
            assert list(inspect.signature(ours).parameters) == list(
                inspect.signature(theirs).parameters
            )


def test_pathfinder_gives_the_peers_answers():
    # The peer asks `site`, not sys.path.
    code = f"""
        import ctypes, site, sys
        site.getsitepackages = lambda: ["{wheels(13)}"]
        import {{}}.pathfinder as p
        for name in "nvrtc", "nvvm", "nvJitLink", "cudart":
            loaded = p.load_nvidia_dynamic_lib(name)
            assert p.load_nvidia_dynamic_lib(name) is loaded
            assert loaded._handle_uint == ctypes.CDLL(loaded.abs_path)._handle
            print(loaded.abs_path, loaded.was_already_loaded_from_elsewhere, loaded.found_via)
        assert ctypes.CDLL(None).nvrtcVersion
        ctypes.CDLL("{wheels(13)}/nvidia/cu13/lib/libnvfatbin.so.13")
        loaded = p.load_nvidia_dynamic_lib("nvfatbin")
        print(loaded.was_already_loaded_from_elsewhere, loaded.found_via)
        print(p.locate_nvidia_header_directory("cudart"), p.find_nvidia_header_directory("cccl"))
        print(p.locate_bitcode_lib("device"), p.locate_static_lib("cudadevrt"))
        print(p.find_bitcode_lib("device"), p.find_static_lib("cudadevrt"))
        print(p.get_cuda_path_or_home())
        print(p.find_nvidia_header_directory("cutensor"), p.find_nvidia_binary_utility("nvprof"))
        for name in (name for name in dir(p) if name.startswith(("find", "load"))):
            for argument in "nonsense", "cutensor" if "dynamic" in name else "nvshmem_device":
                try:
                    getattr(p, name)(argument)
                except Exception as error:
                    print(name, type(error).__name__)
        """
    ours, theirs = (run(code.format(top), path=[wheels(13)]).stdout for top in ("softcu", "cuda"))
    assert ours.splitlines() == theirs.splitlines()


def test_cuda_path_outranks_cuda_home(monkeypatch):
    monkeypatch.setenv("CUDA_PATH", "")
    monkeypatch.setenv("CUDA_HOME", "/home")
    assert softcu.pathfinder.get_cuda_path_or_home() == "/home"
    monkeypatch.setenv("CUDA_PATH", "/path")
    with pytest.warns(UserWarning, match="differs"):
        assert softcu.pathfinder.get_cuda_path_or_home() == "/path"


# docs/contributing.md says when to ask for more.
ROUNDS = int(os.environ.get("SOFTCU_TEST_RACES", 3))


@pytest.mark.parametrize("index", range(ROUNDS))
def test_another_thread_may_set_variables_during_a_search(index):
    run(
        f"""
        import os, softcu, threading, time
        def search():
            while True:
                softcu.find("nvrtc")
        threading.Thread(target=search, daemon=True).start()
        for number in range(600):
            os.environ[f"NAME_{index}_{{number}}"] = "value"
            time.sleep(1e-4)
        """,
        path=[wheels(13)],
    )


@pytest.mark.parametrize("index", range(ROUNDS))
def test_python_may_exit_during_another_threads_load(index):
    run(
        f"""
        import softcu, threading, time
        threading.Thread(target=softcu.load, args=["nvrtc"], daemon=True).start()
        time.sleep({0.03 * index / ROUNDS})
        """,
        path=[wheels(13)],
    )
