"""A small project of each build system, switched with no edit."""

import re
import sys

import pytest
import real_packages
from building import ABSENT, CALLER, MAIN, NO_DRIVER, PRESENT, assert_switched, build, fake_cublas
from harness import PREFIX, assert_free_of_cuda, run

EXTENSION = f"""#include <Python.h>
{CALLER}
static PyObject* call(PyObject* self, PyObject* nothing) {{ return PyLong_FromLong(work()); }}
static PyMethodDef methods[] = {{{{"work", call, METH_NOARGS}}, {{0}}}};
static PyModuleDef module = {{PyModuleDef_HEAD_INIT, "part", 0, -1, methods}};
PyMODINIT_FUNC PyInit_part(void) {{ return PyModule_Create(&module); }}
"""
CMAKE = """cmake_minimum_required(VERSION 3.10)
project(app C)
find_library(CUBLAS cublas PATHS ${CMAKE_SOURCE_DIR}/cuda NO_DEFAULT_PATH)
add_library(part SHARED part.c)
target_link_libraries(part ${CUBLAS})
add_executable(app main.c)
target_link_libraries(app part)
"""

# Each has its files, its commands and the program that they make.
PROJECTS = {
    "make": ({"Makefile": "app: main.o part.o\n\t$(CC) $^ -Lcuda -lcublas -o $@\n"}, "make", "app"),
    "cmake": ({"CMakeLists.txt": CMAKE}, "cmake -B out && cmake --build out", "out/app"),
    "meson": (
        {
            "meson.build": """project('app', 'c')
            cublas = meson.get_compiler('c').find_library('cublas', dirs: meson.current_source_dir() / 'cuda')
            executable('app', 'main.c', link_with: static_library('part', 'part.c', dependencies: cublas))"""
        },
        "meson setup out && meson compile -C out",
        "out/app",
    ),
    "autotools": (
        {
            "configure.ac": "AC_INIT([app], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\nLT_INIT\n"
            "AC_CHECK_LIB([cublas], [cublasGetProperty], [], [AC_MSG_ERROR([no cuBLAS])])\n"
            "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
            "Makefile.am": "lib_LTLIBRARIES = libpart.la\nlibpart_la_SOURCES = part.c\n"
            "bin_PROGRAMS = app\napp_SOURCES = main.c\napp_LDADD = libpart.la\n",
        },
        "autoreconf -i && ./configure --prefix=$PWD/out LDFLAGS=-L$PWD/cuda && make install",
        "out/bin/app",
    ),
    "cargo": (
        {
            "Cargo.toml": '[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"\n',
            "build.rs": 'fn main() { println!("cargo:rustc-link-search={}/cuda", env!("CARGO_MANIFEST_DIR")); }',
            "src/main.rs": """#[link(name = "cublas")]
            extern "C" { fn cublasGetProperty(what: i32, value: &mut i32) -> i32; }
            fn main() {
                let mut value = 0;
                let status = unsafe { cublasGetProperty(0, &mut value) };
                std::process::exit(if status != 0 { status } else { value });
            }""",
        },
        "cargo build --offline",
        "target/debug/app",
    ),
    "cgo": (
        {
            "go/go.mod": "module app\ngo 1.19\n",
            "go/main.go": f"package main\n/*\n#cgo LDFLAGS: -L${{SRCDIR}}/../cuda -lcublas\n{CALLER}*/\n"
            'import "C"\nimport "os"\nfunc main() { os.Exit(int(C.work())) }\n',
        },
        "cd go && GOCACHE=$PWD/cache GOPROXY=off go build",
        "go/app",
    ),
}


@pytest.fixture
def cublas(tmp_path):
    (tmp_path / "main.c").write_text(MAIN)
    (tmp_path / "part.c").write_text(CALLER)
    return fake_cublas(tmp_path / "cuda")


@pytest.mark.parametrize(
    "system",
    [pytest.param(name, marks=[pytest.mark.slow] * (name == "autotools")) for name in PROJECTS],
)
def test_a_project_switches_as_it_stands(system, cublas, tmp_path):
    files, commands, program = PROJECTS[system]
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    said = build("sh", "-c", commands, cwd=tmp_path).stderr
    assert "softcu: switched " in said and "still needs" not in said
    assert_switched(tmp_path / program, cublas)


def test_a_whole_cmake_project_switches_by_one_variable(cublas, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(CMAKE)
    switch = f"-DCMAKE_PROJECT_INCLUDE={PREFIX}/lib/cmake/softcu/relink-project.cmake"
    run("cmake", "-S", tmp_path, "-B", tmp_path / "my out", switch)
    run("cmake", "--build", tmp_path / "my out")
    assert_free_of_cuda(tmp_path / "my out/libpart.so")
    assert_switched(tmp_path / "my out/app", cublas)


def assert_extension_switched(python, folder, cublas):
    assert_free_of_cuda(next(folder.glob("part*.so")))
    script = [python, "-c", "import part; raise SystemExit(part.work())"]
    run(*script, cwd=folder, code=ABSENT, SOFTCU_DISABLE=1)
    run(*script, cwd=folder, code=PRESENT, SOFTCU_CUBLAS_PATH=cublas, **NO_DRIVER)


def test_setuptools(cublas, tmp_path):
    (tmp_path / "part.c").write_text(EXTENSION)
    # Conda's Python passes such a folder, which has a linker of its own.
    (tmp_path / "compiler_compat").mkdir()
    (tmp_path / "compiler_compat/ld").write_text('#!/bin/sh\ntouch used; exec ld "$@"')
    (tmp_path / "compiler_compat/ld").chmod(0o755)
    (tmp_path / "setup.py").write_text(
        "from setuptools import Extension, setup\n"
        'setup(name="part", packages=[], ext_modules=[Extension("part", ["part.c"], libraries=["cublas"],'
        ' library_dirs=["cuda"], extra_link_args=["-B", "compiler_compat"])])'
    )
    build(sys.executable, "setup.py", "build_ext", "--inplace", cwd=tmp_path)
    assert (tmp_path / "used").exists()
    assert_extension_switched(sys.executable, tmp_path, cublas)


@pytest.mark.large
def test_pytorchs_extension_builder(cublas, cuda_root, tmp_path):
    (tmp_path / "part.cpp").write_text(
        EXTENSION.replace("int cublasGet", 'extern "C" int cublasGet')
    )
    (tmp_path / "k.cu").write_text("__global__ void k() {} void launch() { k<<<1, 1>>>(); }")
    (tmp_path / "setup.py").write_text(
        "from setuptools import setup\nfrom torch.utils.cpp_extension import BuildExtension, CUDAExtension\n"
        'setup(name="part", packages=[], cmdclass={"build_ext": BuildExtension}, ext_modules=['
        'CUDAExtension("part", ["part.cpp", "k.cu"], libraries=["cublas"], library_dirs=["cuda"])])'
    )
    variables = {"PYTHONPATH": real_packages.frameworks(), "CUDA_HOME": cuda_root}
    command = [sys.executable, "setup.py", "build_ext", "--inplace"]
    said = build(*command, cwd=tmp_path, TORCH_CUDA_ARCH_LIST="8.0", **variables).stderr
    assert re.search(r"softcu: switched .*part.*: cublas, cudart\n", said)
    assert_extension_switched(sys.executable, tmp_path, cublas)
