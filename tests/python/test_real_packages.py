"""Prebuilt packages on the other major: the rows of docs/packages.md."""

import json
import os
import shlex
import shutil
import sys
import sysconfig

import pytest
from environments import Environment
from support import HERE, ROOT, execute

sys.path.insert(0, str(ROOT / "tools"))
import conda_packages
import nvidia_wheels
from real_packages import installed

pytestmark = [pytest.mark.large, pytest.mark.timeout(1800)]

PARTS = [
    "cuda-runtime",
    "cuda-nvrtc",
    "cublas",
    "cufft",
    "curand",
    "cusolver",
    "cusparse",
    "nvjitlink",
    "cudnn",
]


@pytest.fixture
def driver():
    """The folder of a real driver, which needs no GPU to load."""
    prefix = conda_packages.environment("compat", ["cuda-compat=13.2"], "cuda-compat")
    return prefix / "cuda-compat" if prefix else pytest.skip("needs micromamba")


def with_wheels(folder, release):
    env = Environment(folder / "env", XDG_CACHE_HOME=folder / "cache")
    env.link(nvidia_wheels.site_packages(f"all-{release}", release, PARTS))
    return env


def with_own_packages(folder):
    """On a GPU machine, the environment of the tests has PyTorch and its CUDA 13."""
    env = Environment(folder / "env", XDG_CACHE_HOME=folder / "cache")
    (env.site / "tests.pth").write_text(sysconfig.get_path("purelib"))
    return env


SESSION = """
import onnxruntime, onnxruntime.datasets
model = onnxruntime.datasets.get_example("sigmoid.onnx")
onnxruntime.InferenceSession(model, providers=["CUDAExecutionProvider"])
print(open("/proc/self/maps").read())
"""


@pytest.mark.parametrize(("version", "release"), [("1.24.4", "13.5"), ("1.32.0", "12.9")])
def test_onnxruntime_loads_its_cuda_provider(version, release, driver, tmp_path):
    env = with_wheels(tmp_path, release)
    env.link(installed(f"onnxruntime-gpu=={version}"))
    hiding = ""
    if release == "12.9" and (toolkit := shutil.which("nvcc")):
        root = os.path.realpath(toolkit).removesuffix("/bin/nvcc")
        hiding = f"mount -t tmpfs none {shlex.quote(root)} &&"

    def python(*arguments):
        unshare = ["unshare", "--map-root-user", "--mount"] * bool(hiding)
        shell = "sh", "-c", f'{hiding} exec "$@"', "sh"
        return execute(*unshare, *shell, env.folder / "bin/python", *arguments, SOFTCU_PATH=driver)

    assert "cannot open shared object file" in python("-c", SESSION).stderr
    assert "is given a bridge" in python("-m", "softcu", "fix", "onnxruntime").stdout
    result = python("-c", SESSION)
    assert "cannot open shared object file" not in result.stderr
    # It has called the runtime, through the bridge, and found no driver or gone on.
    assert f"/libcudart.so.{release[:2]}" in result.stdout


@pytest.mark.parametrize(
    ("requirement", "code", "expected"),
    [
        (
            "cupy-cuda12x==13.6.0",
            """from cupy.cuda import cublas, cufft, cusolver, nvrtc
            print(nvrtc.getVersion()[0], cufft.getVersion() // 1000, cusolver._getVersion()[0])""",
            "13 12 12",
        ),
        *(
            (
                f"ctranslate2=={version}",
                """import ctranslate2, ctypes; major = ctypes.c_int()
                ctypes.CDLL("libcublas.so.12").cublasGetProperty(0, ctypes.byref(major))
                print(major.value)""",
                "13",
            )
            for version in ("4.5.0", "4.9.4")
        ),
    ],
)
def test_a_package_for_12_reaches_cuda_13(requirement, code, expected, tmp_path):
    env = with_wheels(tmp_path, "13.5")
    env.link(installed(requirement))
    env.link(installed("setuptools==80.9.0"))
    code = "; ".join(map(str.strip, code.splitlines()))
    assert "cannot open shared object file" in env.python("-c", code, check=False).stderr
    under_run = env.python("-m", "softcu", "run", env.folder / "bin/python", "-c", code)
    env.fix()
    assert under_run.stdout.strip() == env.python("-c", code).stdout.strip() == expected


def test_bitsandbytes_for_12_binds_all_its_imports(tmp_path):
    """Importing it needs PyTorch, so only its library is loaded."""
    env = with_wheels(tmp_path, "13.5")
    env.link(installed("bitsandbytes==0.45.5", "--no-deps"))
    code = f"import ctypes; ctypes.CDLL('{env.site}/bitsandbytes/libbitsandbytes_cuda128.so', 2)"
    assert "libcudart.so.12" in env.python("-c", code, check=False).stderr
    env.run(f"import softcu; softcu.prepare('bitsandbytes'); {code}")


def test_llama_cpp_for_12_starts_its_back_end(driver, tmp_path, monkeypatch):
    monkeypatch.setenv("CONDA_OVERRIDE_CUDA", "12.9")
    prefix = conda_packages.environment("llama", ["llama.cpp=7880=cuda129*"], "bin/llama-bench")
    (record,) = prefix.glob("conda-meta/llama.cpp-*.json")
    for name in json.loads(record.read_text())["files"]:
        if name.startswith(("lib/lib", "bin/llama-bench")):
            (tmp_path / name).parent.mkdir(exist_ok=True)
            shutil.copy(prefix / name, tmp_path / name, follow_symlinks=False)
    command = tmp_path / "bin/llama-bench", "--list-devices"
    assert "libcudart.so.12" in execute(*command, check=False).stderr
    env = with_wheels(tmp_path, "13.5")
    result = env.python("-m", "softcu", "run", *command, SOFTCU_PATH=driver)
    assert result.stderr.count("is given a bridge") == 2 and "ggml_cuda_init" in result.stderr
    assert "Available devices" in result.stdout


@pytest.mark.gpu
def test_ctranslate2_gives_the_cpus_results(tmp_path):
    env = with_own_packages(tmp_path)
    env.link(installed("ctranslate2==4.9.4"))
    script = ROOT / "examples/tiny_model.py"
    assert "libcublas.so.12" in env.python(script, check=False).stderr
    under_run = env.python("-m", "softcu", "run", env.folder / "bin/python", script)
    assert "bridge" in under_run.stderr and "bridge" in env.fix("ctranslate2").stdout
    assert under_run.stdout == env.python(script).stdout == "The GPU's results match the CPU's\n"


@pytest.mark.gpu
def test_bitsandbytes_for_12_gives_the_results_of_its_build_for_13(tmp_path):
    package = installed("bitsandbytes==0.51.0", "--no-deps")
    script = HERE / "scenarios/with_bitsandbytes.py"
    env = with_own_packages(tmp_path)
    name, *expected = env.python(script, path=[package]).stdout.split()
    assert name == "libbitsandbytes_cuda130.so" and len(expected) == 4

    def other_builds(_, names):
        return [name for name in names if "bitsandbytes_cuda" in name and "128" not in name]

    shutil.copytree(package, env.site, ignore=other_builds, dirs_exist_ok=True)
    env.variables["BNB_CUDA_VERSION"] = 128
    assert env.python(script, check=False).returncode != 0
    under_run = env.python("-m", "softcu", "run", env.folder / "bin/python", script)
    assert "bridge" in under_run.stderr and "bridge" in env.fix("bitsandbytes").stdout
    for result in under_run, env.python(script):
        assert result.stdout.split() == ["libbitsandbytes_cuda128.so", *expected]
