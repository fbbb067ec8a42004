"""Runs the manual's C++, CMake and shell snippets. tests/python/test_examples.py runs its Python."""

import os
import re
import shutil

import pytest
import rocm_packages
from harness import PREFIX, ROOT, assert_free_of_cuda, run


def snippets(language):
    """A block after a marker belongs to a transcript, which tests/manual runs."""
    return [
        pytest.param(code, id=f"{page.stem}-{index}")
        for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
        for index, code in enumerate(
            re.findall(rf"(?<!-->\n)(?<!-->\n\n)```{language}\n(.*?)```", page.read_text(), re.S)
        )
    ]


@pytest.mark.parametrize("code", snippets("cpp"))
def test_cpp(code, wheels, tmp_path):
    flags = [f"-I{PREFIX}/include", f"-L{PREFIX}/lib", "-lsoftcu", "-o", tmp_path / "snippet"]
    run("g++", "-std=c++17", "-Wall", "-Werror", "-xc++", "-", "-xnone", *flags, stdin=code)
    output = run(tmp_path / "snippet", PYTHONPATH=wheels("12.9"), SOFTCU_CUDA_PATH="/no/driver")
    assert re.fullmatch(
        r"NVRTC 12.9.86 from wheel \S+\n\d+ bytes of cubin\n|no cuFile: .*\n|not enqueued: .*\n",
        output.stdout,
    )


@pytest.mark.parametrize("code", snippets("cmake"))
def test_cmake(code, cuda_root, tmp_path):
    call = "hipInit" if "hip" in code else "cuInit"
    (tmp_path / "app.c").write_text(f"int {call}(unsigned); int main() {{ return {call}(0); }}")
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(app C)\nadd_executable(app app.c)\n"
        + ("" if "hip" in code else "target_link_libraries(app PRIVATE CUDA::cuda_driver)\n")
        + code
    )
    options = {
        "CMAKE_PREFIX_PATH": PREFIX,
        "CUDAToolkit_ROOT": cuda_root,
        "SOFTCU_HIP_INCLUDE_DIRS": rocm_packages.headers("5.2"),
    }
    flags = [f"-D{name}={value}" for name, value in options.items()]
    run("cmake", "-S", tmp_path, "-B", tmp_path, "-G", "Ninja", *flags)
    run("cmake", "--build", tmp_path)
    assert_free_of_cuda(tmp_path / "app")
    run(tmp_path / "app", code=100, SOFTCU_DISABLE=1)


def is_run_elsewhere(snippet):
    """These build softcu itself or need its wheel, as `make test` and tests/python do."""
    return re.match(r"make |cmake -S \. |pip |prefix=\$\(python", snippet.values[0])


@pytest.mark.parametrize("code", [each for each in snippets("sh") if not is_run_elsewhere(each)])
def test_shell(code, cuda_root, wheels, tmp_path):
    (tmp_path / "app.cu").write_text("int main() { return cudaFree(nullptr); }")
    shutil.copy(shutil.which("true"), tmp_path / "app")
    (tmp_path / "site-packages/torch").mkdir(parents=True)
    shutil.copy(tmp_path / "app", tmp_path / "site-packages/torch/_C.so")
    (tmp_path / "reports").mkdir()
    shutil.copy(ROOT / "tests/fixtures/report-schema-1.json", tmp_path / "reports")
    # The shell would split pkg-config's output at a space in the checkout's path.
    (tmp_path / "prefix").symlink_to(PREFIX)
    script = 'srun() { "$@"; }\n' + code.replace("PREFIX", f"{tmp_path}/prefix")
    run(
        *("bash", "-e", "-o", "pipefail", "-c", script),
        cwd=tmp_path,
        PATH=f"{PREFIX}/bin:{cuda_root}/bin:{os.environ['PATH']}",
        PYTHONPATH=f"{wheels('13.0')}:{tmp_path}/site-packages",
        PKG_CONFIG_PATH=tmp_path / "prefix/lib/pkgconfig",
        XDG_CACHE_HOME=tmp_path,
    )
