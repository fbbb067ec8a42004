"""What a relinked program carries to its users' machines: a runtime, requirements and a note."""

import json
import re
import shlex

import pytest
from harness import FAKES, PREFIX, assert_free_of_cuda, fake_library, link_program, run

NO_DRIVER = {"SOFTCU_CUDA_PATH": "/no/driver"}
PROGRAM = r"""
#include <cuda_runtime_api.h>
#include <stdio.h>
int main() {
  int version = 0, count = 0;
  cudaRuntimeGetVersion(&version);
  printf("%d|", version);
  fflush(stdout);
#ifdef COUNTS
  printf("%s", cudaGetErrorString(cudaGetDeviceCount(&count)));
#endif
  return count;
}
"""


def pkg_config(*arguments):
    variables = {"PKG_CONFIG_PATH": PREFIX / "lib/pkgconfig"}
    return shlex.split(run("pkg-config", *arguments, "softcu-cuda13", **variables).stdout)


def project(folder, cuda_root, text, code=0):
    (folder / "main.c").write_text(PROGRAM)
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(user C)\nfind_package(softcu REQUIRED)\n"
        f"find_package(CUDAToolkit REQUIRED)\n{text}\n"
    )
    options = [f"-DCMAKE_PREFIX_PATH={PREFIX}", f"-DCUDAToolkit_ROOT={cuda_root}"]
    result = run("cmake", "-S", folder, "-B", folder / "build", "-G", "Ninja", *options, code=code)
    if code == 0:
        run("cmake", "--build", folder / "build")
    return result


@pytest.fixture(scope="module")
def built(cuda_root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("with space")
    project(
        folder,
        cuda_root,
        """foreach(name static counting shared requiring)
          add_executable(${name} main.c)
        endforeach()
        target_compile_definitions(counting PRIVATE COUNTS)
        target_compile_definitions(requiring PRIVATE COUNTS)
        target_link_libraries(static PRIVATE CUDA::cudart_static)
        target_link_libraries(counting PRIVATE CUDA::cudart_static)
        target_link_libraries(shared PRIVATE CUDA::cudart)
        target_link_libraries(requiring PRIVATE CUDA::cudart)
        softcu_relink(static)
        softcu_relink(counting)
        softcu_relink(shared)
        softcu_relink(requiring REQUIRE nvrtc)""",
    )
    return folder / "build"


@pytest.fixture(scope="module")
def own_version(cuda_root):
    return re.search(
        r"CUDART_VERSION +(\d+)", (cuda_root / "include/cuda_runtime_api.h").read_text()
    )[1]


def test_only_a_program_that_had_the_static_runtime_keeps_it(built, driver_only, own_version):
    assert_free_of_cuda(built / "static")
    assert run(*driver_only, built / "static", **NO_DRIVER).stdout == f"{own_version}|"
    assert run(*driver_only, built / "shared", **NO_DRIVER).stdout == "0|"


def test_the_order_of_runtimes(built, driver_only, own_version, tmp_path):
    def version(**variables):
        return run(*driver_only, built / "static", **NO_DRIVER | variables).stdout[:-1]

    source = "int cudaRuntimeGetVersion(int* number) { *number = 13099; return 0; }"
    shared = fake_library(tmp_path / "libcudart.so.13", source)
    assert version(SOFTCU_PATH=shared.parent) == "13099"
    assert version(SOFTCU_PATH=FAKES / "12.9") == own_version
    assert version(SOFTCU_PATH=FAKES / "12.9", SOFTCU_CUDA_MAJOR=12) == "12090"
    assert version(SOFTCU_CUDART_PATH=FAKES / "12.9") == "12090"
    # This driver is too old for CUDA 13.
    assert version(SOFTCU_PATH=FAKES / "12.9", SOFTCU_CUDA_PATH=FAKES / "driver") == "12090"
    assert version(SOFTCU_CUDART_PATH="/no/runtime") == "0"
    assert version(SOFTCU_DISABLE=1) == "0"


def test_a_shared_runtime_that_will_not_load_gives_way(built, driver_only, own_version, tmp_path):
    fake_library(tmp_path / "libcudart.so.13", "extern int lost; int* keeps = &lost;")
    result = run(*driver_only, built / "static", SOFTCU_PATH=tmp_path, **NO_DRIVER)
    assert result.stdout == f"{own_version}|"


def test_the_built_in_runtime_gets_the_chosen_driver(built, driver_only, tmp_path):
    announces = '__attribute__((constructor)) void hello() { write(1, "driver ", 7); }'
    fake_library(tmp_path / "libcuda.so.580.65.06", announces, "-Wl,-soname,libcuda.so.1")
    (tmp_path / "libcuda.so.1").symlink_to("libcuda.so.580.65.06")
    result = run(*driver_only, built / "static", SOFTCU_CUDA_PATH=tmp_path)
    assert result.stdout.startswith("driver 13")


@pytest.mark.parametrize("runtime", ["built in", "shared"])
def test_a_real_runtime_without_a_driver_names_the_cause(built, driver_only, wheels, runtime):
    place = {"PYTHONPATH": wheels("13.0")} if runtime == "shared" else {}
    result = run(*driver_only, built / "counting", SOFTCU_DEBUG=1, code=None, **place)
    if result.returncode != 0 or re.search(r"loading \S+/libcuda\.so", result.stderr):
        pytest.skip("this machine has a driver")
    assert "|found no NVIDIA driver" in result.stdout
    assert ("taking the built-in runtime" in result.stderr) == (runtime == "built in")


@pytest.mark.parametrize("linker", ["bfd", "gold"])
def test_the_static_runtime_by_pkg_config(cuda_root, driver_only, own_version, tmp_path, linker):
    folder = next(cuda_root.glob("lib*/libcudart_static.a")).parent
    flags = [f"-I{cuda_root}/include", f"-L{folder}", f"-fuse-ld={linker}", "-Wl,--gc-sections"]
    flags += [f"-Wl,@{pkg_config('--variable=static_runtime')[0]}", *pkg_config("--libs")]
    run("gcc", "-xc", "-", "-xnone", *flags, "-o", tmp_path / "main", stdin=PROGRAM)
    assert run(*driver_only, tmp_path / "main", **NO_DRIVER).stdout == f"{own_version}|"
    assert run(tmp_path / "main", SOFTCU_DISABLE=1).stdout == "0|"


@pytest.mark.slow
def test_the_static_runtime_by_pkg_config_with_nvcc(cuda_root, driver_only, own_version, tmp_path):
    (tmp_path / "main.cu").write_text(f"__global__ void kernel() {{}}{PROGRAM}")
    # nvcc gives the value to a shell, so a path with a space needs quotes of its own.
    flags = ["-Xcompiler", f"'--for-linker=@{pkg_config('--variable=static_runtime')[0]}'"]
    flags += pkg_config("--libs")
    run(cuda_root / "bin/nvcc", "-cudart", "none", "main.cu", *flags, "-o", "main", cwd=tmp_path)
    assert run(*driver_only, tmp_path / "main", **NO_DRIVER).stdout == f"{own_version}|"
    assert run(tmp_path / "main", SOFTCU_DISABLE=1).stdout == "0|"


def test_a_static_libstdcxx_stays_static(tmp_path):
    flags = ["-static-libstdc++", *pkg_config("--libs", "--define-variable=cxx_runtime= ")]
    source = 'extern "C" int cuInit(unsigned); int main() { return cuInit(0); }'
    run("g++", "-xc++", "-", "-xnone", *flags, "-o", tmp_path / "main", stdin=source)
    assert "libstdc++" not in run("readelf", "-d", tmp_path / "main").stdout
    run(tmp_path / "main", code=100, SOFTCU_DISABLE=1)


def test_without_a_required_library_there_is_no_device(built, wheels, tmp_path):
    source = """int cudaRuntimeGetVersion(int* number) { *number = 13000; return 0; }
        int cudaGetDeviceCount(int* count) { *count = 2; return 0; }
        char* cudaGetErrorString() { return "no error"; }"""
    variables = {"SOFTCU_CUDART_PATH": fake_library(tmp_path / "libcudart.so.13", source)}
    variables |= NO_DRIVER
    assert (
        run(built / "requiring", code=2, PYTHONPATH=wheels("13.0"), **variables).stdout
        == "13000|no error"
    )
    output = run(built / "requiring", SOFTCU_NVRTC_PATH="/no/nvrtc", **variables).stdout
    assert output.startswith("0|this program uses a GPU only with nvrtc: SOFTCU_NVRTC_PATH names")


def test_a_requirement_also_hides_the_drivers_devices(tmp_path):
    source = "int main() { return cuInit(0); }"
    flags = ["-Wl,-u,softcu_require_cublas", f"-L{PREFIX}/lib", "-lsoftcu_link13_cublas"]
    variables = {"SOFTCU_CUDA_PATH": FAKES / "driver", "SOFTCU_CUBLAS_PATH": "/no/cublas"}
    run(link_program(source, tmp_path / "free", "link_cuda_driver"), **variables)
    run(link_program(source, tmp_path / "bound", "link_cuda_driver", *flags), code=100, **variables)


def test_requiring_an_unknown_library_is_an_error(cuda_root, tmp_path):
    text = "add_executable(main main.c)\nsoftcu_relink(main REQUIRE cublast)"
    assert 'not "cublast"' in " ".join(project(tmp_path, cuda_root, text, code=1).stderr.split())


def test_the_note_names_the_libraries_that_are_used(tmp_path):
    source = "int main() { return cudaFree(0) + nvmlInit_v2() + cufftDestroy(0); }"
    program = tmp_path / "main"
    flags = ["-w", "-s", "-Wl,--gc-sections", *pkg_config("--libs"), "-o", program]
    run("gcc", "-std=gnu99", "-xc", "-", "-xnone", *flags, stdin=source)
    run("objcopy", "--dump-section", f".note.dlopen={tmp_path}/note", program)
    texts = re.findall(rb"\x0a\x0c\x7c\x40FDO\0([^\0]+)", (tmp_path / "note").read_bytes())
    features = [feature for text in texts for feature in json.loads(text)]
    assert sorted(feature["soname"] for feature in features) == [
        ["libcudart.so.13", "libcudart.so.12"],
        ["libcufft.so.12", "libcufft.so.11"],
        ["libnvidia-ml.so.1"],
    ]
    assert {feature["priority"] for feature in features} == {"suggested"}
    report = run(PREFIX / "bin/softcu", "doctor", "--no-probes", "--json", program, code=None)
    needs = {need["soname"] for need in json.loads(report.stdout)["subject"]["needs"]}
    assert {"libcudart.so.13", "libcufft.so.12", "libnvidia-ml.so.1"} <= needs


def test_outputs_are_written_without_a_library(tmp_path):
    source = r"""
        #include <stdio.h>
        #include <string.h>
        int main() {
          int driver = -1, property = -1, status = cudaDriverGetVersion(&driver);
          long handle = -1, free = -1, total = -1, nodes[2] = {-1, -1}, count = 2;
          char text[9] = "12345678";
          cublasGetProperty(0, &property);
          cusparseCreate(&handle);
          cudaMemGetInfo(&free, &total);
          cudnnGetLastErrorString(text, 4L);
          cudaGraphGetNodes(0L, nodes, &count);
          printf("%d %d %d %ld %ld %ld '%s' %s %ld %ld", status, driver, property, handle, free,
                 total, text, text + 4, nodes[0], count); }"""
    flags = [*pkg_config("--libs"), "-o", tmp_path / "main"]
    run("gcc", "-w", "-std=gnu99", "-xc", "-", "-xnone", *flags, stdin=source)
    assert run(tmp_path / "main", SOFTCU_DISABLE=1).stdout == "0 0 0 0 0 0 '' 5678 -1 0"
