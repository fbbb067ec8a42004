"""NVIDIA's real wheels, a real conda environment and the machine's toolkit."""

import json
import os
import re
import shutil

import nvidia_wheels
import pytest
import toolkit
from harness import BUILD, SOFTCU, loaded_paths, require, run

HALF_KERNEL = """#include <cuda_fp16.h>
#if __CUDACC_VER_MAJOR__ > 11  // NVRTC 11 cannot read its own release's copy of this.
#include <cuda/std/type_traits>
#endif
extern "C" __global__ void twice(__half* value) { *value = __hadd(*value, *value); }
"""
# Whatever driver this machine has must not decide between the majors.
NO_DRIVER = {"SOFTCU_CUDA_PATH": "/no/driver"}


def find(*arguments, softcu=SOFTCU, **variables):
    found = json.loads(run(softcu, "find", "--json", *arguments, **NO_DRIVER, **variables).stdout)
    assert found["warnings"] == []
    return found


def assert_compiles(release, folder, softcu=SOFTCU, **variables):
    variables |= {"SOFTCU_DEBUG": 1, **NO_DRIVER}
    result = run(softcu, "compile", "-", "--arch=sm_80", stdin=HALF_KERNEL, **variables)
    assert f"release {release}" in result.stdout
    assert "add.f16" in result.stdout
    used = loaded_paths(result.stderr) + re.findall(r"headers: (/.*)", result.stderr)
    assert len(used) == 5
    assert all(os.path.realpath(path).startswith(os.path.realpath(folder)) for path in used), used


def version_in(release, part):
    return nvidia_wheels.requirements(release)[part].partition("==")[2]


def assert_wheels_of(release, site, **variables):
    major = int(release[:2])
    for name, part, old_folder, file in [
        (["cudart"], "cuda-runtime", "cuda_runtime", "lib/libcudart.so."),
        (["nvrtc"], "cuda-nvrtc", "cuda_nvrtc", "lib/libnvrtc.so."),
        (
            ["nvvm"],
            "nvvm",
            "cuda_nvcc",
            "nvvm/lib64/libnvvm.so" if major < 13 else "lib/libnvvm.so.4",
        ),
        (["libdevice"], "nvvm", "cuda_nvcc", "nvvm/libdevice/libdevice.10.bc"),
        (["cudart", "--headers"], "cuda-runtime", "cuda_runtime", "include"),
        (["cccl"], "cuda-cccl", "cuda_cccl", "include"),
    ]:
        found = find(*name, PYTHONPATH=site, **variables)
        assert found["path"].startswith(
            f"{site}/nvidia/{old_folder if major < 13 else 'cu13'}/{file}"
        )
        assert (found["version"], found["cuda_major"]) == (version_in(release, part), major)
        assert (
            found["source"]
            == "wheel " + nvidia_wheels.requirements(release)[part].partition("==")[0]
        )
    assert_compiles(release, site, PYTHONPATH=site, **variables)


@pytest.mark.parametrize("release", ["11.8", "12.9", "13.0"])
def test_wheels(release, wheels):
    assert_wheels_of(release, wheels(release))


def test_wheels_of_both_majors_at_once(wheels):
    site = nvidia_wheels.DEPS / "both-majors"
    shutil.rmtree(site, ignore_errors=True)
    for release in ("12.9", "13.0"):
        ignored = shutil.ignore_patterns("requirements.txt", "__init__.py")
        shutil.copytree(
            wheels(release), site, copy_function=os.link, dirs_exist_ok=True, ignore=ignored
        )
    assert_wheels_of("13.0", site)
    assert_wheels_of("12.9", site, SOFTCU_CUDA_MAJOR=12)
    old_driver = run(
        SOFTCU, "find", "nvrtc", PYTHONPATH=site, LD_LIBRARY_PATH=BUILD / "fakes/driver"
    )
    assert old_driver.stdout == f"{site}/nvidia/cuda_nvrtc/lib/libnvrtc.so.12\n"


@pytest.mark.large
def test_conda_environment_that_is_not_activated(cuda_root):
    prefix = toolkit.from_conda()
    require(prefix, "needs micromamba")
    softcu = shutil.copy(SOFTCU, prefix / "bin")
    for name, path in [
        (["cudart"], "lib/libcudart.so.12"),
        (["nvrtc"], "lib/libnvrtc.so.12"),
        (["nvvm"], "nvvm/lib64/libnvvm.so.4"),
        (["libdevice"], "nvvm/libdevice/libdevice.10.bc"),
        (["cudadevrt"], "lib/libcudadevrt.a"),
        (["ptxas"], "bin/ptxas"),
    ]:
        found = find(*name, softcu=softcu, CUDA_HOME=cuda_root)
        assert os.path.samefile(found["path"], prefix / path)
        assert re.fullmatch(r"12\.9\.\d+", found["version"])
        assert found["source"].startswith(f"conda {prefix}")
    assert_compiles("12.9", prefix, softcu=softcu, CUDA_HOME=cuda_root)


def test_the_machines_toolkit():
    root = toolkit.installed()
    require(root, "needs a CUDA toolkit")
    release = re.search(r"release (\d+\.\d+)", run(root / "bin/nvcc", "--version").stdout)[1]
    for name in ("cudart", "nvrtc", "nvvm", "libdevice", "nvcc", "cudadevrt"):
        found = find(name)
        assert os.path.realpath(found["path"]).startswith(os.path.realpath(root))
        assert found["version"].startswith(release)
        assert found["source"].startswith("system ")
    assert_compiles(release, root)


@pytest.mark.large
def test_real_cusparse_passes_over_an_old_nvjitlink(wheels, tmp_path):
    sparse = nvidia_wheels.site_packages("cusparse-12.4", "12.4", ["cusparse"])
    old = nvidia_wheels.site_packages("nvjitlink-12.1", "12.1", ["nvjitlink"])
    old_folder = old / "nvidia/nvjitlink/lib"
    program = tmp_path / "program"
    (tmp_path / "main.c").write_text(
        "int cusparseGetProperty(int, int*); int main() { int n; cusparseGetProperty(0, &n); return n; }"
    )
    library = sparse / "nvidia/cusparse/lib/libcusparse.so.12"
    run("gcc", tmp_path / "main.c", library, "-Wl,--allow-shlib-undefined,-z,now", "-o", program)
    broken = {"LD_LIBRARY_PATH": f"{old_folder}:{library.parent}", **NO_DRIVER}
    assert "__nvJitLink" in run(program, code=127, LD_BIND_NOW=1, **broken).stderr
    assert (
        "needs nvJitLink 12.4 or newer" in run(SOFTCU, "find", "cusparse", code=1, **broken).stderr
    )

    broken["LD_LIBRARY_PATH"] += f":{wheels('12.9')}/nvidia/nvjitlink/lib"
    run(program, code=127, LD_BIND_NOW=1, **broken)
    report = json.loads(run(SOFTCU, "doctor", "--json", program, code=1, **broken).stdout)
    [finding] = [each for each in report["findings"] if each["id"] == "dependency-too-old"]
    assert "__nvJitLink" in finding["message"]
    assert finding["fix"] == f"remove {old_folder} from LD_LIBRARY_PATH"
    run(SOFTCU, "run", "--", program, code=12, LD_BIND_NOW=1, XDG_CACHE_HOME=tmp_path, **broken)


@pytest.mark.large
@pytest.mark.parametrize("found", ["12.9", "13.0"])
@pytest.mark.parametrize("built_for", [12, 13])
def test_real_compilers_serve_programs_of_both_majors(built_for, found, wheels):
    program = BUILD / f"gpu/libraries_{built_for}"
    require(program.exists(), "needs micromamba, for nvcc 12")
    fatbin = nvidia_wheels.site_packages(f"nvfatbin-{found}", found, ["nvfatbin"])
    variables = {
        "PYTHONPATH": f"{wheels(found)}:{fatbin}",
        "SOFTCU_CUDA_MAJOR": found[:2],
        **NO_DRIVER,
    }
    result = run(program, "nvvm", "nvJitLink", "nvfatbin", SOFTCU_DEBUG=1, **variables)
    assert result.stdout == "nvvm 2\nnvJitLink ELF\nnvfatbin holds the PTX\n"
    assert all(found in path for path in loaded_paths(result.stderr))
