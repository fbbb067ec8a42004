"""`softcu build` on a real GPU, with the machine's own toolkit."""

import sys
from pathlib import Path

import pytest
from building import SOFTCU, build
from harness import ROOT, assert_free_of_cuda, require_gpu, run

pytestmark = pytest.mark.gpu

WHEELS = {"VIRTUAL_ENV": sys.prefix}
RESULTS = {
    "npp": "42",
    "nvjpeg": "128",
    "cupti": "2",
    "cufftw": "10 2",
    "cusolverMg": "has a grid",
    "cusparseLt": "CUSPARSE_STATUS_SUCCESS",
}


@pytest.fixture(autouse=True)
def gpu():
    require_gpu()


def found(name, *flags):
    return Path(run(SOFTCU, "find", name, *flags, inherit=True, **WHEELS).stdout.strip())


def both_ways(folder, *arguments):
    """Gives the program as nvcc links it, and as it does under softcu."""
    run("nvcc", *arguments, "-o", folder / "direct", inherit=True)
    said = build("nvcc", *arguments, "-o", folder / "switched", inherit=True).stderr
    assert "softcu: switched " in said and "still needs" not in said
    assert_free_of_cuda(folder / "switched")
    return folder / "direct", folder / "switched"


def test_each_library_gives_the_direct_links_result(tmp_path):
    files = [found(name) for name in ["nppial", "nppisu", *list(RESULTS)[1:]]]
    flags = [f"-I{found(name, '--headers')}" for name in ("cudart", "cupti", "cusparseLt")]
    flags += [word for file in files for word in ("-Xlinker", f"{file},-rpath,{file.parent}")]
    # nvcc puts these before its own objects.
    source = ROOT / "tests/gpu/more_libraries.cpp"
    for program in both_ways(tmp_path, "-w", source, "-Xlinker", "--no-as-needed", *flags):
        lines = run(program, *RESULTS, inherit=True, **WHEELS).stdout.splitlines()
        assert lines == [f"{name} {result}" for name, result in RESULTS.items()]


@pytest.mark.parametrize(
    ("sources", "flags"),
    [
        ("variables", []),
        ("variables", ["-cudart", "shared"]),
        ("separate separate_part", ["-rdc=true"]),
    ],
)
def test_kernels_give_the_direct_links_result(sources, flags, tmp_path):
    files = [ROOT / f"tests/gpu/{name}.cu" for name in sources.split()]
    direct, switched = both_ways(tmp_path, *files, *flags)
    assert run(switched, inherit=True).stdout == run(direct, inherit=True).stdout != ""
