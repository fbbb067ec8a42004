"""The bridges by themselves, behind a link that has NVIDIA's soname, as `run` provides them."""

import re
import shutil

import nvidia_wheels
import pytest
from api_tables import Api, all_apis, rows
from harness import FAKES, PREFIX, ROOT, SOFTCU, needed_by, run
from version_matrix import functions_in

NO_DRIVER = {"SOFTCU_CUDA_PATH": "/no/driver"}
BRIDGES = [
    pytest.param(api, int(built_for), soname, id=soname)
    for api in all_apis()
    for built_for, _, soname, _ in rows(api.overlay, "BRIDGE")
]


def bridge_file(api, built_for):
    return PREFIX / f"lib/softcu/bridges/{api.component}-{built_for}.so"


def offer(folder, *bridges):
    folder.mkdir()
    for name, built_for in bridges:
        (folder / f"lib{name}.so.{built_for}").symlink_to(bridge_file(Api(name), built_for))
    return folder


def versioned_exports(library):
    listing = run("nm", "--dynamic", "--defined-only", library).stdout
    return set(re.findall(r" T (\S+)", listing))


def test_every_library_whose_soname_differs_has_a_bridge_each_way():
    """Bridging is opted into, once a library's results have been compared on a GPU."""
    not_compared = {"cufftw", "cusolverMg", "nvjpeg"}
    wanted = set()
    for api in all_apis():
        numbers = dict(rows(api.table, "SONAME"))
        is_bridged = api.crosses_majors and api.name not in not_compared
        if is_bridged and "12" in numbers and numbers["12"] != numbers["13"]:
            wanted |= {f"lib{api.component}.so.{numbers[major]}" for major in ("12", "13")}
    assert {each.id for each in BRIDGES} == wanted


@pytest.mark.parametrize(("api", "built_for", "soname"), BRIDGES)
def test_a_bridge_has_the_soname_and_its_versions_and_needs_no_cuda(api, built_for, soname):
    file = bridge_file(api, built_for)
    assert f"soname: [{soname}]" in run("readelf", "-d", file).stdout
    assert not [name for name in needed_by(file) if re.match("lib(cu|nv)", name)]
    assert not re.search("libcuda", str(file.relative_to(PREFIX)))
    names = [row[0] for row in functions_in(api, built_for) + rows(api.overlay, "FUNCTION")]
    assert versioned_exports(file) == {f"{name}@@{soname}" for name in [*names, "softcu_bridge"]}


def test_the_structs_that_a_bridge_cannot_follow_are_those_that_changed():
    changed = re.findall(r"12, 13, refused, layout of (\w+)", Api("cudart").table.read_text())
    listed = re.findall(r'{"(\w+)"', (ROOT / "src/catalog/changed_structs.hpp").read_text())
    assert set(listed) == set(changed)


def linked_to(library, source, output, *flags):
    run("gcc", "-w", "-xc", "-", "-xnone", library, *flags, "-o", output, stdin=source)
    return output


VERSION = """char* cudaGetErrorString();
int main() {
    int version = 0, status = cudaRuntimeGetVersion(&version);
    printf("%d %d ", status, version);
    if (status) puts(cudaGetErrorString(status));
}"""


@pytest.mark.parametrize(("own", "other"), [("12.9", "13.0"), ("13.0", "12.9")])
def test_a_program_linked_to_one_real_runtime_runs_on_the_other(own, other, wheels, tmp_path):
    real = next(wheels(own).rglob("libcudart.so.*"))
    program = linked_to(real, VERSION, tmp_path / "program")
    variables = {"PYTHONPATH": wheels(other), **NO_DRIVER}
    folder = offer(tmp_path / "links", ("cudart", own[:2]))
    expected = f"0 {nvidia_wheels.major_of(other)}0{other[3:]}0 "
    assert run(program, LD_LIBRARY_PATH=folder, **variables).stdout == expected
    # The version that the program demands is the bridge's own, even beside the other runtime.
    preloaded = shutil.copy(next(wheels(other).rglob("libcudart.so.*")), tmp_path)
    result = run(program, LD_LIBRARY_PATH=folder, LD_PRELOAD=preloaded, SOFTCU_DEBUG=1, **NO_DRIVER)
    assert "cudaRuntimeGetVersion -> cudart" in result.stderr


COMPILE = """int main() {
    void* program; long size; static char ptx[1 << 16];
    return nvrtcCreateProgram(&program, "__global__ void k() {}", "k.cu", 0, 0, 0)
        || nvrtcCompileProgram(program, 0, 0) || nvrtcGetPTX(program, ptx) || puts(ptx) < 0;
}"""


@pytest.mark.parametrize(("own", "other"), [("12.9", "13.0"), ("13.0", "12.9")])
def test_a_program_linked_to_one_real_compiler_compiles_with_the_other(
    own, other, wheels, tmp_path
):
    program = linked_to(next(wheels(own).rglob("libnvrtc.so.*")), COMPILE, tmp_path / "program")
    folder = offer(tmp_path / "links", ("nvrtc", own[:2]))
    result = run(program, LD_LIBRARY_PATH=folder, PYTHONPATH=wheels(other), **NO_DRIVER)
    assert f"release {other}" in result.stdout


def test_bridges_never_choose_themselves_or_each_other(tmp_path):
    folder = offer(tmp_path / "links", ("cudart", 12), ("cudart", 13))
    program = linked_to(folder / "libcudart.so.12", VERSION, tmp_path / "program")
    variables = {"LD_LIBRARY_PATH": folder, "SOFTCU_CUDART_PATH": folder, **NO_DRIVER}
    assert re.match("35 0 .* is one of softcu's bridges", run(program, **variables).stdout)
    assert "bridges" in run(SOFTCU, "find", "cudart", code=1, **variables).stderr


def test_a_bridge_leaves_a_real_library_of_its_own_major_alone(tmp_path):
    """That one's dependencies would bind to the bridges, which have none of its private symbols."""
    folder = offer(tmp_path / "links", ("cudart", 12))
    program = linked_to(folder / "libcudart.so.12", VERSION, tmp_path / "program")
    paths = f"{FAKES}/12.9:{FAKES}/13.0"
    assert run(program, LD_LIBRARY_PATH=folder, SOFTCU_PATH=paths, **NO_DRIVER).stdout == "0 13000 "


def test_a_bridge_replays_kernels_and_converts_structs(tmp_path):
    folder = offer(tmp_path / "links", ("cudart", 12))
    source = """
        void* __cudaRegisterFatBinary(); void* dlopen(); void* dlsym();
        int main() {
            static int properties[300];
            __cudaRegisterFatBinaryEnd(__cudaRegisterFatBinary("kernels"));
            if (dlopen("libcudart.so.13", 2 | 4)) return 1;
            int status = cudaGetDeviceProperties_v2(properties, 0);
            puts(((char* (*)())dlsym(dlopen("libcudart.so.13", 2 | 4), "fake_take_calls"))());
            return status;
        }"""
    program = linked_to(folder / "libcudart.so.12", source, tmp_path / "program")
    result = run(program, LD_LIBRARY_PATH=folder, SOFTCU_PATH=FAKES / "13.0", **NO_DRIVER)
    assert result.stdout.startswith("open kernels; end kernels; cudaGetDeviceProperties")


@pytest.mark.large
@pytest.mark.parametrize(("api", "built_for", "soname"), BRIDGES)
def test_a_bridge_has_the_real_librarys_symbol_versions(api, built_for, soname):
    release = {12: "12.9", 13: "13.0"}[built_for]
    site = nvidia_wheels.site_packages(f"{api.parts[0]}-{release}", release, [api.parts[0]])
    real, own = (
        versioned_exports(f) for f in (next(site.rglob(soname)), bridge_file(api, built_for))
    )
    declared = {name.partition("@")[0] for name in own}
    shared = {name for name in real if name.partition("@")[0] in declared}
    assert len(shared) > len(declared) / 4
    # nvFatbin has no versions, and an import without one binds to the default.
    assert {name if "@" in name else f"{name}@@{soname}" for name in shared} <= own
