"""softcu_relink: what it follows, what it reports, and what it leaves to an installed project's users."""

import shutil

import pytest
from building import CALLER, MAIN, NO_DRIVER, assert_switched, fake_cublas, linkable
from harness import PREFIX, ROOT, assert_free_of_cuda, needed_by, run

HEAD = "cmake_minimum_required(VERSION 3.16)\nproject(user C)\nset(SOFTCU_CUDA_MAJOR 13)\n"
# As FindCUDAToolkit makes them.
TOOLKIT = """
add_library(CUDA::toolkit INTERFACE IMPORTED)
set_target_properties(CUDA::toolkit PROPERTIES INTERFACE_LINK_LIBRARIES m)
add_library(CUDA::cublas UNKNOWN IMPORTED)
set_target_properties(CUDA::cublas PROPERTIES IMPORTED_LOCATION "${CUBLAS}"
  INTERFACE_INCLUDE_DIRECTORIES "${EXTRAS}" INTERFACE_LINK_LIBRARIES CUDA::toolkit)
"""
FOUND = "find_package(softcu REQUIRED)\n"
# A linker that is named by its path leaves softcu only the swap, as a build for Windows does.
SWAP_ONLY = [
    "-DCMAKE_C_COMPILER=clang-14",
    "-DCMAKE_C_FLAGS=-Wno-unused-command-line-argument --ld-path=/usr/bin/ld",
]


@pytest.fixture
def cublas(tmp_path):
    (tmp_path / "main.c").write_text(MAIN)
    (tmp_path / "part.c").write_text(CALLER)
    (tmp_path / "extras").mkdir()
    (tmp_path / "extras/extra.h").write_text("double cbrt(double);")
    return fake_cublas(tmp_path / "cuda")


def make(folder, text, cublas, *options):
    """Gives what the two steps wrote, on one line."""
    (folder / "CMakeLists.txt").write_text(HEAD + text)
    values = [
        f"-DCUBLAS={cublas}",
        f"-DEXTRAS={cublas.parent.parent}/extras",
        f"-DCMAKE_PREFIX_PATH={PREFIX}",
    ]
    configured = run(
        "cmake", "-S", folder, "-B", folder / "my out", "-G", "Ninja", *values, *options
    )
    built = run("cmake", "--build", folder / "my out")
    return " ".join((configured.stderr + built.stdout).split())


WAYS = {
    "own_library": "add_library(own STATIC part.c)\ntarget_link_libraries(own PRIVATE CUDA::cublas)\n"
    "add_executable(own_library main.c)\ntarget_link_libraries(own_library own)",
    "imported": 'add_library(Other::blas UNKNOWN IMPORTED)\nset_property(TARGET Other::blas PROPERTY IMPORTED_LOCATION "${CUBLAS}")\n'
    "add_executable(imported main.c part.c)\ntarget_link_libraries(imported Other::blas)",
    "path": 'add_executable(path main.c part.c)\ntarget_link_libraries(path "${CUBLAS}")',
    "plain": "add_executable(plain main.c part.c)\ntarget_link_directories(plain PRIVATE cuda)\n"
    "target_link_libraries(plain $<$<BOOL:1>:cublas>)",
    "flags": "add_executable(flags main.c part.c)\n"
    'target_link_options(flags PRIVATE -Wl,--no-as-needed "-L${CMAKE_SOURCE_DIR}/cuda" -lcublas)',
}
EVERY_WAY = "".join(f"{text}\nsoftcu_relink({name})\n" for name, text in WAYS.items())


def test_it_follows_every_way_to_a_library_and_leaves_other_targets_alone(cublas, tmp_path):
    (tmp_path / "below").mkdir()
    (tmp_path / "below/CMakeLists.txt").write_text(
        f"{TOOLKIT}add_executable(below ../main.c ../part.c)\ntarget_link_libraries(below CUDA::cublas)"
    )
    text = f"add_subdirectory(below)\n{TOOLKIT}{FOUND}{EVERY_WAY}softcu_relink(below)\n"
    text += "add_executable(other main.c)\ntarget_link_libraries(other own)"
    assert "still needs" not in make(tmp_path, text, cublas)
    for name in *WAYS, "below/below":
        assert_switched(tmp_path / "my out" / name, cublas)
    assert "libcublas.so.13" in needed_by(tmp_path / "my out/other")


def test_without_the_linker_it_warns_of_each_of_those(cublas, tmp_path):
    said = make(tmp_path, TOOLKIT + FOUND + EVERY_WAY, cublas, *SWAP_ONLY)
    for name in WAYS:
        assert f"{name} still needs " in said


def test_a_library_that_is_still_needed_is_reported_after_the_link(cublas, tmp_path):
    linkable(tmp_path / "cuda/libnvinfer.so.10", "int counter = 5;")
    (tmp_path / "main.c").write_text("extern int counter; int main() { return counter; }")
    text = 'add_executable(app main.c)\ntarget_link_libraries(app "${CMAKE_SOURCE_DIR}/cuda/libnvinfer.so")\n'
    said = make(tmp_path, f"{FOUND}{text}softcu_relink(app)", cublas)
    assert "softcu: warning: app: still needs libnvinfer.so.10 to start" in said


@pytest.mark.parametrize("options", [[], SWAP_ONLY], ids=["linker", "swap"])
def test_a_target_keeps_what_cudas_own_target_brought(options, cublas, tmp_path):
    (tmp_path / "more.c").write_text(
        "#include <extra.h>\ndouble root(double x) { return cbrt(x); }"
    )
    text = "add_executable(app main.c part.c more.c)\ntarget_link_libraries(app CUDA::cublas)\n"
    assert "still needs" not in make(
        tmp_path, f"{TOOLKIT}{FOUND}{text}softcu_relink(app)", cublas, *options
    )
    assert_switched(tmp_path / "my out/app", cublas)


@pytest.mark.parametrize("options", [[], SWAP_ONLY], ids=["linker", "swap"])
def test_an_installed_project_serves_users_with_and_without_softcu(options, cublas, tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/CMakeLists.txt").write_text(f"""{TOOLKIT}{FOUND}
        add_library(part STATIC ../part.c)
        target_link_libraries(part PRIVATE CUDA::cublas)
        softcu_relink(part)
        install(TARGETS part EXPORT part)
        install(EXPORT part DESTINATION lib)""")
    user = f'add_executable(app "{tmp_path}/main.c")\ntarget_link_libraries(app part)\n'
    make(tmp_path, f"add_subdirectory(inner)\n{user}", cublas, *options)
    assert_switched(tmp_path / "my out/app", cublas)
    run("cmake", "--install", tmp_path / "my out", "--prefix", tmp_path / "installed")
    for name, head in ("plain", TOOLKIT), ("switched", FOUND):
        (tmp_path / name).mkdir()
        make(
            tmp_path / name, f'{head}include("{tmp_path}/installed/lib/part.cmake")\n{user}', cublas
        )
    assert "libcublas.so.13" in needed_by(tmp_path / "plain/my out/app")
    assert_switched(tmp_path / "switched/my out/app", cublas)


def test_a_prefix_without_the_command_still_swaps(cublas, tmp_path):
    prefix = shutil.copytree(PREFIX, tmp_path / "prefix", ignore=shutil.ignore_patterns("bin"))
    text = "add_executable(app main.c part.c)\ntarget_link_libraries(app CUDA::cublas)\n"
    make(
        tmp_path,
        f"{TOOLKIT}{FOUND}{text}softcu_relink(app)",
        cublas,
        f"-DCMAKE_PREFIX_PATH={prefix}",
    )
    assert_switched(tmp_path / "my out/app", cublas)


def test_a_subdirectory_with_kernels(cuda_root, cublas, tmp_path):
    (tmp_path / "below").mkdir()
    (tmp_path / "below/k.cu").write_text(
        "__global__ void k() {} int main() { k<<<1, 1>>>(); return cudaGetLastError(); }"
    )
    (tmp_path / "below/CMakeLists.txt").write_text(
        "enable_language(CUDA)\nadd_executable(below k.cu)"
    )
    options = [f"-DCMAKE_CUDA_COMPILER={cuda_root}/bin/nvcc", "-DCMAKE_CUDA_ARCHITECTURES=80"]
    make(tmp_path, f"add_subdirectory(below)\n{FOUND}softcu_relink(below)", cublas, *options)
    program = tmp_path / "my out/below/below"
    assert_free_of_cuda(program)
    assert "softcu: cudart" in run(program, code=35, SOFTCU_DEBUG=1, **NO_DRIVER).stderr


@pytest.mark.large
def test_a_vendored_copy_builds_its_linker_when_a_swap_will_not_do(cublas, tmp_path):
    make(tmp_path, f'{TOOLKIT}add_subdirectory("{ROOT}" softcu)\n{EVERY_WAY}', cublas)
    for name in WAYS:
        assert_switched(tmp_path / "my out" / name, cublas)
