"""Each way of building against softcu, from an installed prefix that has been moved."""

import re
import shlex
import shutil

import conda_packages
import pytest
import toolkit
from api_tables import Api
from harness import BUILD, FAKES, PREFIX, ROOT, assert_free_of_cuda, fake_library, require, run

SOURCES = ROOT / "tests/consumers"
DEMO = ROOT / "examples/demo/demo.cu"
NO_DRIVER = {"SOFTCU_CUDA_PATH": "/no/driver"}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return shutil.copytree(PREFIX, tmp_path_factory.mktemp("moved") / "prefix")


def build(folder, source=SOURCES, code=0, **options):
    flags = [f"-D{name}={value}" for name, value in options.items()]
    result = run("cmake", "-S", source, "-B", folder, "-G", "Ninja", *flags, code=code)
    return run("cmake", "--build", folder) if code == 0 else result


def assert_steers_both_copies(program, major=13):
    release, number = {12: ("12.2", 12020), 13: ("13.0", 13000)}[major]
    assert_free_of_cuda(program)
    folders = [FAKES / release, FAKES / "12.9", FAKES / "13.0"]
    expected = f"{number} {number} {FAKES}/{release}/libcudart.so.{major}\n"
    assert run(program, *folders, **NO_DRIVER).stdout == expected
    assert run(program, SOFTCU_DISABLE=1).stdout.startswith("0 0 error: CUDA is switched off")


def assert_demo_runs_anywhere(demo, cuda_root):
    assert_free_of_cuda(demo)
    lines = run(demo, CUDA_PATH=cuda_root, **NO_DRIVER).stdout.splitlines()
    assert lines[0].startswith("NVRTC compiled add_one")
    assert lines[1].startswith("No GPU: SOFTCU_CUDA_PATH names /no/driver")
    values = [2 * (at % 7) + 1 for at in range(64 * 64)]
    total = sum(sum(values[k::64]) * sum(values[k * 64 : k * 64 + 64]) for k in range(64))
    assert lines[2] == f"Computed on the CPU: the sum is {total}"
    disabled = run(demo, SOFTCU_DISABLE=1).stdout.splitlines()
    assert disabled[1].startswith("No GPU: CUDA is switched off")
    assert disabled[2] == lines[2]


@pytest.mark.large
def test_the_demo_with_a_toolkit_from_wheels(prefix, tmp_path):
    site = toolkit.wheels()
    (tmp_path / "prefix").symlink_to(prefix)
    assert "Computed on" in run(ROOT / "examples/demo/run.sh", tmp_path, PYTHONPATH=site).stdout
    assert "/softcu/toolkits/" in (tmp_path / "demo/CMakeCache.txt").read_text()
    assert_demo_runs_anywhere(tmp_path / "demo/demo", site / "nvidia/cu13")


def test_find_package_from_a_project_that_has_only_c(prefix, cuda_root, tmp_path):
    build(tmp_path, LANGUAGES="C", CMAKE_PREFIX_PATH=prefix, CUDAToolkit_ROOT=cuda_root)
    assert_free_of_cuda(tmp_path / "libpart.so")
    assert_steers_both_copies(tmp_path / "from_c")


def test_the_headers_pick_the_major(prefix, tmp_path):
    headers = ";".join(str(f) for f in Api("cudart").include_folders("12.9") if f.exists())
    options = {
        "LANGUAGES": "C;CXX",
        "CMAKE_PREFIX_PATH": prefix,
        "SOFTCU_CUDA_INCLUDE_DIRS": headers,
    }
    build(tmp_path, **options)
    assert_steers_both_copies(tmp_path / "from_cpp", major=12)
    assert "are CUDA 12's" in " ".join(
        build(tmp_path, code=1, SOFTCU_CUDA_MAJOR=13, **options).stderr.split()
    )


def test_without_headers_the_major_is_not_guessed(prefix, tmp_path):
    hidden = {"CMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit": "ON"}
    result = build(tmp_path, code=1, LANGUAGES="C", CMAKE_PREFIX_PATH=prefix, **hidden)
    assert "set_SOFTCU_CUDA_INCLUDE_DIRS" in result.stderr


@pytest.mark.large
def test_add_subdirectory_builds_only_what_is_used(cuda_root, tmp_path):
    nvcc = cuda_root / "bin/nvcc"
    log = build(
        tmp_path, LANGUAGES="C;CXX;CUDA", SOFTCU_SOURCE=ROOT, CMAKE_CUDA_COMPILER=nvcc
    ).stdout
    assert "link13_cudart" in log
    assert "link12" not in log and "cusolver" not in log
    assert_steers_both_copies(tmp_path / "from_c")
    assert_steers_both_copies(tmp_path / "from_cpp")
    assert_demo_runs_anywhere(tmp_path / "demo", cuda_root)


def test_a_vendored_copy_follows_headers_that_are_chosen_after_it(tmp_path):
    headers = Api("cudart").include_folders("12.9")[0]
    (tmp_path / "vendor").mkdir()
    (tmp_path / "vendor/CMakeLists.txt").write_text(f'add_subdirectory("{ROOT}" softcu)')
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(user C CXX)\nadd_subdirectory(vendor)\n"
        f'set(SOFTCU_CUDA_INCLUDE_DIRS "{headers}")\nadd_library(part SHARED "{SOURCES}/library.c")\n'
        "target_link_libraries(part PRIVATE softcu::cudart)\n"
    )
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", "-G", "Ninja")
    link = run("ninja", "-C", tmp_path / "build", "-t", "commands", "part").stdout.splitlines()[-1]
    assert re.findall(r"libsoftcu_link\w+", link) == ["libsoftcu_link12_cudart"]


def flags_of(package, prefix):
    variables = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}
    return shlex.split(run("pkg-config", "--cflags", "--libs", package, **variables).stdout)


@pytest.mark.parametrize(
    ("compiler", "main"),
    [("gcc -std=c99", "main.c"), ("g++", "main.cpp"), ("g++ -fuse-ld=mold", "main.cpp")],
)
@pytest.mark.parametrize("major", [12, 13])
def test_pkg_config(prefix, tmp_path, major, compiler, main):
    flags = [
        f"-I{folder}" for folder in Api("cudart").include_folders({12: "12.9", 13: "13.0"}[major])
    ]
    flags += flags_of(f"softcu-cuda{major}", prefix)
    library, program = tmp_path / "libpart.so", tmp_path / "main"
    run(
        "gcc",
        "-shared",
        "-fPIC",
        "-Wl,--no-undefined",
        SOURCES / "library.c",
        *flags,
        "-o",
        library,
    )
    # Stripping and collecting sections must leave the note that the copies meet by.
    run(
        *compiler.split(), "-s", "-Wl,--gc-sections", SOURCES / main, library, *flags, "-o", program
    )
    assert_steers_both_copies(program, major)


@pytest.mark.slow
@pytest.mark.parametrize("mode", [["-cudart", "none"], ["-rdc=true"]])
def test_pkg_config_with_nvcc(prefix, cuda_root, tmp_path, mode):
    flags = flags_of("softcu-cuda13", prefix)
    run(cuda_root / "bin/nvcc", *mode, DEMO, *flags, "-o", tmp_path / "demo")
    assert_demo_runs_anywhere(tmp_path / "demo", cuda_root)
    trace = run(
        tmp_path / "demo", SOFTCU_DEBUG=1, LD_LIBRARY_PATH=FAKES / "driver", code=None
    ).stderr
    assert "softcu: cudart: " in trace, "NVIDIA's static runtime was linked instead"


def test_pkg_config_leaves_fftw_alone_unless_asked(prefix, tmp_path):
    fftw = fake_library(tmp_path / "libfftw3.so", "int fftw_cost() { return 7; }")
    for package, expected in ("softcu-cuda13", 7), ("softcu-cuda13-cufftw", 0):
        source = "int fftw_cost(); int main() { return fftw_cost() == 7 ? 7 : 0; }"
        flags = [
            *flags_of(package, prefix),
            fftw,
            f"-Wl,-rpath,{tmp_path}",
            "-o",
            tmp_path / "main",
        ]
        run("gcc", "-xc", "-", "-xnone", *flags, stdin=source)
        run(tmp_path / "main", code=expected, SOFTCU_DISABLE=1)


def test_the_core_alone_needs_no_cuda(prefix, tmp_path):
    source = '#include <softcu/jit.hpp>\nint main() { return softcu::jit::compile("") ? 0 : 3; }'
    run(
        "g++",
        "-xc++",
        "-",
        "-xnone",
        *flags_of("softcu", prefix),
        "-o",
        tmp_path / "main",
        stdin=source,
    )
    run(tmp_path / "main", code=3, SOFTCU_DISABLE=1)


@pytest.mark.parametrize("define", ["_GLIBCXX_USE_CXX11_ABI=0", "_GLIBCXX_DEBUG"])
def test_code_with_other_layouts_gets_a_link_error(prefix, tmp_path, define):
    calls = [
        'find("")',
        'available("")',
        "configure({})",
        "Library().symbol(0)",
        'jit::compile("")',
    ]
    calls += ["doctor::examine()", "cufile::initialize()", "cufile::Driver()"]
    source = "".join(f"#include <softcu/{name}.hpp>\n" for name in ("jit", "doctor", "cufile"))
    source += f"int main() {{ {''.join(f'softcu::{call};' for call in calls)} }}"
    flags = [f"-D{define}", *flags_of("softcu", prefix), "-o", tmp_path / "main"]
    errors = run("g++", "-xc++", "-", "-xnone", *flags, stdin=source, code=1).stderr
    missing = [line for line in errors.splitlines() if "undefined reference" in line]
    for call in calls:
        name = re.findall(r"(\w+)\(", call)[-1]
        assert any(f"::{name}" in line and define[1:].replace("=", "_") in line for line in missing)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["entry_points.cpp", "runtime/registration.cpp"])
def test_the_oldest_gcc_works_out_the_runtimes_layouts_in_little_memory(source):
    compiler = "bin/x86_64-conda-linux-gnu-g++"
    prefix = conda_packages.environment("conda-gcc8", ["gxx_impl_linux-64=8"], compiler)
    require(prefix, "needs micromamba")
    flags = ["-DSOFTCU_API=cudart", "-DSOFTCU_ROWS_OF=12"]
    flags += ["-DSOFTCU_BUILT_FOR=12", "-DSOFTCU_IS_RUNTIME", "-Isrc", "-Iinclude", "-Iapi"]
    limited = ["prlimit", f"--as={1 << 30}", prefix / compiler]
    run(*limited, "-std=c++17", "-fsyntax-only", *flags, f"src/link/{source}", cwd=ROOT)


def test_a_set_uid_program_ignores_the_environment_and_its_own_folder(prefix, tmp_path):
    program = shutil.copy(prefix / "bin/softcu", tmp_path)
    steering = {"SOFTCU_CUDART_PATH": FAKES / "12.0", "SOFTCU_DEBUG": 1, **NO_DRIVER}
    assert str(FAKES) in run(program, "find", "cudart", **steering).stdout
    require(run("chgrp", "65534", program, code=None).returncode == 0, "needs root")
    run("chmod", "g+s", program)
    shutil.copy(FAKES / "13.0/libcudart.so.13", tmp_path)
    result = run(program, "find", "cudart", code=None, **steering)
    assert str(FAKES) not in result.stdout + result.stderr
    assert str(tmp_path) not in result.stdout


@pytest.mark.large
@pytest.mark.parametrize("name", ["variables", "separate", "thrust", "per_thread", "demo"])
def test_the_gpu_programs_are_really_relinked(name):
    assert_free_of_cuda(BUILD / f"gpu/{name}_relinked")
    with pytest.raises(AssertionError):
        assert_free_of_cuda(BUILD / f"gpu/{name}_direct")
