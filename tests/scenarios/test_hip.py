"""Relinked HIP programs: on Debian's real HIP 5, conda-forge's real HIP 6, and fakes of any major."""

import json

import pytest
import rocm_packages
from api_tables import rocm_apis, rows
from harness import BUILD, PREFIX, ROOT, SOFTCU, loaded_paths, needed_by, require, run
from nvidia_wheels import exported_functions
from version_matrix import functions_in, routes

HIP, HIPRTC = rocm_apis()
NOT_SUPPORTED = "801"
# For profilers, and in no header.
UNDECLARED = {
    "hipEnableActivityCallback",
    "hipInitActivityCallback",
    "hipGetCmdName",
    "hipRegisterTracerCallback",
}


@pytest.fixture(scope="module")
def hip5():
    root = rocm_packages.from_debian("5.2", rocm_packages.DEBIAN_RUNTIME)
    return {"LD_LIBRARY_PATH": root / "lib/x86_64-linux-gnu"}


@pytest.fixture(scope="module")
def hip6(tmp_path_factory):
    installed = rocm_packages.from_conda()
    require(installed, "needs micromamba")
    # The checkout's path may have spaces, and LD_PRELOAD cannot.
    prefix = tmp_path_factory.mktemp("conda") / "hip"
    prefix.symlink_to(installed)
    # It needs a newer C++ library than the one that a program of the system's has loaded.
    return {"CONDA_PREFIX": prefix, "LD_PRELOAD": prefix / "lib/libstdc++.so.6"}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hip")
    options = [
        f"-DCMAKE_PREFIX_PATH={PREFIX}",
        f"-DSOFTCU_HIP_INCLUDE_DIRS={rocm_packages.headers('5.2')}",
    ]
    run("cmake", "-S", ROOT / "tests/hip", "-B", folder, "-G", "Ninja", *options)
    run("cmake", "--build", folder)
    return folder / "program"


def link(source, major, output, *objects):
    archives = [f"-lsoftcu_link{major}_{name}" for name in ("hip", "hiprtc")]
    flags = [*objects, f"-L{BUILD}/lib", *archives, "-lsoftcu", "-lstdc++", "-o", output]
    run("gcc", "-w", "-std=c89", "-xc", "-", "-xnone", *flags, stdin=source)
    return output


def test_it_starts_with_no_rocm(program):
    assert not [name for name in needed_by(program) if "hip" in name]
    lines = run(program, SOFTCU_HIP_PATH="/no/rocm", SOFTCU_HIPRTC_PATH="/no/rocm").stdout
    assert lines.startswith("no compiler: SOFTCU_HIPRTC_PATH names /no/rocm")
    assert "\nhipErrorNoDevice: SOFTCU_HIP_PATH names /no/rocm" in lines
    assert lines.endswith("properties: 100\n")


@pytest.mark.parametrize(
    ("installed", "files", "properties"),
    [
        pytest.param(
            "hip5",
            ["libamdhip64.so.5"],
            "hipGetDeviceProperties -> hip 5.2",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "hip6",
            ["libhiprtc.so.6", "libamdhip64.so.6"],
            "is called hipGetDevicePropertiesR0000",
            marks=pytest.mark.large,
        ),
    ],
)
def test_real_hip_compiles_and_finds_no_device(program, request, installed, files, properties):
    result = run(program, SOFTCU_DEBUG=1, **request.getfixturevalue(installed))
    compiled, counted, _ = result.stdout.splitlines()
    assert compiled == "compiled for gfx90a"
    assert counted.startswith("hipErrorNoDevice: ")
    names = [path.rpartition("/")[2] for path in loaded_paths(result.stderr)]
    assert [name for name in names if "hip" in name] == files
    assert "hipGetDeviceCount -> hip" in result.stderr
    assert properties in result.stderr


@pytest.mark.large
def test_a_loaded_copy_wins_over_the_major_that_it_was_built_for(program, hip5, hip6):
    assert "-> hip 5.2" in run(program, SOFTCU_DEBUG=1, **hip5, **hip6).stderr
    loaded = hip6["CONDA_PREFIX"] / "lib/libamdhip64.so.6"
    variables = {
        "ROCM_PATH": hip5["LD_LIBRARY_PATH"],
        "LD_PRELOAD": f"{hip6['LD_PRELOAD']}:{loaded}",
    }
    result = run(program, SOFTCU_DEBUG=1, **variables)
    assert result.stdout.startswith("compiled for gfx90a")
    assert loaded_paths(result.stderr) == [str(loaded.with_name("libhiprtc.so.6"))]


@pytest.mark.large
def test_the_larger_struct_never_reaches_hip_5(tmp_path, hip5, hip6):
    source = 'char room[4096]; int main() { printf("%d", hipGetDevicePropertiesR0600(room, 0)); return 0; }'
    built_for_6 = link(source, 6, tmp_path / "properties")
    refused = run(built_for_6, SOFTCU_DEBUG=1, **hip5)
    assert refused.stdout == NOT_SUPPORTED
    assert "hipGetDevicePropertiesR0600 of HIP 6 is not in hip 5.2" in refused.stderr
    assert "R0600 -> hip 6.3" in run(built_for_6, SOFTCU_DEBUG=1, **hip6).stderr


@pytest.mark.large
def test_a_program_with_kernels_starts_anywhere(tmp_path, hip6):
    source = """
        #include <hip/hip_runtime_api.h>
        #include <stdio.h>
        __attribute__((device)) int variable;
        __attribute__((global)) void kernel() {}
        int main() { kernel<<<1, 1>>>(); printf("%d", hipGetLastError()); }"""
    flags = ["-xhip", "--cuda-host-only", "-nogpulib", "-nogpuinc", "-fhip-new-launch-api"]
    flags += ["-D__HIP_PLATFORM_AMD__", f"-I{rocm_packages.headers('5.2')}"]
    run("clang++-14", "-c", "-fPIC", *flags, "-", "-o", tmp_path / "kernel.o", stdin=source)
    kernels = link("char __hip_fatbin[4096];", 5, tmp_path / "kernels", tmp_path / "kernel.o")
    assert run(kernels, SOFTCU_DISABLE=1).stdout == "100"
    real = run(kernels, SOFTCU_DEBUG=1, **hip6)
    assert real.stdout == "100"
    for name in ("RegisterFatBinary", "RegisterFunction", "RegisterVar", "UnregisterFatBinary"):
        assert f"__hip{name} -> hip 6.3" in real.stderr


@pytest.mark.large
def test_every_function_that_the_real_libraries_export_is_in_a_table(hip5, hip6):
    known = {row[0] for api in (HIP, HIPRTC) for row in rows(api.table, "FUNCTION")}
    known |= {row[0] for row in rows(HIP.overlay, "FUNCTION")}
    exported = set()
    for folder in (hip5["LD_LIBRARY_PATH"], hip6["CONDA_PREFIX"] / "lib"):
        exported |= set(exported_functions(next(folder.glob("libamdhip64.so.?"))))
    assert len(exported) > 400
    assert {name for name in exported - known if "hip" in name[:5]} == UNDECLARED


@pytest.mark.parametrize("found", [5, 6, 7, 9])
@pytest.mark.parametrize("built_for", [5, 6, 7, 8])
def test_no_symbol_reaches_a_function_with_another_abi(built_for, found, tmp_path):
    """The fake's functions return their own number."""
    there = [row[0] for row in functions_in(HIP, min(found, 7))]
    fake = "".join(
        f"int {name}() {{ static volatile long pad[9]; pad[0] = pad[1] + pad[2] + pad[3] + pad[4]"
        f" + pad[5] + pad[6]; return {2000 + at}; }}\n"
        for at, name in enumerate(there)
    )
    library = tmp_path / f"libamdhip64.so.{found}"
    run("gcc", "-xc", "-", "-shared", "-fPIC", "-o", library, stdin=fake)
    own = [row[0] for row in functions_in(HIP, min(built_for, 7)) if row[3].startswith("(status")]
    arguments = ", ".join(["0L"] * 16)
    calls = "".join(f'printf("%d ", {name}({arguments}));' for name in own)
    caller = link(f"int main() {{ {calls} return 0; }}", built_for, tmp_path / "caller")
    results = dict(zip(own, run(caller, SOFTCU_HIP_PATH=library).stdout.split(), strict=True))

    if (built_for > 7) != (found > 7):
        assert results["hipMalloc"] == "100"
        return
    served = routes(HIP, min(built_for, 7), min(found, 7))
    for name, result in results.items():
        route, twin = served[name]
        reached = NOT_SUPPORTED if route == "refused" else str(2000 + there.index(twin or name))
        assert result == reached, name


@pytest.mark.large
def test_the_doctor_reports_real_hip(hip6):
    report = json.loads(run(SOFTCU, "doctor", "--json", code=None, **hip6).stdout)
    versions = {each["name"]: each["version"] for each in report["components"]}
    assert versions["hip"] == versions["hiprtc"] == "6.3.42134"
    assert {"name": "hip", "passed": True} in report["probes"]
    assert not [
        each
        for each in report["findings"]
        if "hip" in each["message"] and each["severity"] != "note"
    ]
