"""The doctor's verdict on real packages, held against what happens when they start."""

import json
import os
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
from environments import Environment
from support import ROOT, execute

sys.path.insert(0, str(ROOT / "tools"))
import conda_packages
from real_packages import frameworks

pytestmark = [pytest.mark.large, pytest.mark.timeout(1800)]

OPEN = "import ctypes, {0}; ctypes.CDLL({0}.__path__[0] + '/{1}')".format
# The library to take away, and as much as can run without a GPU.
LOADING = {
    "torch": ("libcudnn.so.9", "import torch"),
    "jax": (
        "libcublas.so.13",
        "import jax_plugins.xla_cuda13 as plugin; plugin._load_nvidia_libraries()\n"
        "from jax_cuda13_plugin import _versions; _versions.cublas_get_version()",
    ),
    "cupy": ("libnvrtc.so.13", "from cupy.cuda import nvrtc; nvrtc.getVersion()"),
    "triton": ("libtriton.so", "from triton.backends.nvidia import driver; driver.libcuda_dirs()"),
    "onnxruntime": (
        "libcurand.so.10",
        """import onnxruntime, onnxruntime.datasets
model = onnxruntime.datasets.get_example("sigmoid.onnx")
onnxruntime.InferenceSession(model, providers=["CUDAExecutionProvider"])
assert "providers_cuda" in open("/proc/self/maps").read()""",
    ),
    "ctranslate2": (
        "libcublas.so.13",
        "import ctranslate2, ctypes; ctypes.CDLL('libcublas.so.12')",
    ),
    "bitsandbytes": ("libcublasLt.so.13", OPEN("bitsandbytes", "libbitsandbytes_cuda130.so")),
}
NEED_A_FIX = {"onnxruntime", "ctranslate2"}
COMPUTING = {
    "torch": (
        "libcudnn.so.9",
        "import torch; x = torch.ones(4, 4).cuda(); assert (x @ x).sum() == 64",
    ),
    "jax": (
        "xla_cuda_plugin.so",
        "import jax; x = jax.device_put(jax.numpy.ones((4, 4)), jax.devices('gpu')[0]); assert (x @ x).sum() == 64",
    ),
    "cupy": ("libnvrtc.so.13", "import cupy; assert (cupy.ones(4) * 2).sum() == 8"),
}


class Copy(Environment):
    """Links to every file of an installation, of which a test may take some away."""

    def __init__(self, folder, packages, hides_toolkit, **variables):
        super().__init__(folder / "env", XDG_CACHE_HOME=folder / "cache", **variables)
        children = [each for each in packages.iterdir() if not each.name.startswith("softcu")]
        execute("cp", "--recursive", "--symbolic-link", *children, self.site)
        self.prefix = []
        if hides_toolkit and (nvcc := shutil.which("nvcc")):
            root = shlex.quote(os.path.realpath(nvcc).removesuffix("/bin/nvcc"))
            script = f'mount -t tmpfs none {root} && exec "$@"'
            self.prefix = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]

    def start(self, *arguments):
        command = *self.prefix, self.folder / "bin/python", *arguments
        return execute(*command, check=False, cwd=self.folder, **self.variables)

    def works(self, code):
        return self.start("-c", code).returncode == 0

    def verdict(self, *arguments):
        result = self.start("-m", "softcu", "doctor", "--json", *arguments)
        return json.loads(result.stdout)["verdict"]

    def take_away(self, name):
        files = list(self.site.rglob(name))
        assert files
        for file in files:
            file.unlink()
            # A module that follows its own link would find the file in the original folder.
            for module in file.parent.glob("*.py"):
                source = module.read_bytes()
                module.unlink()
                module.write_bytes(source)


@pytest.mark.parametrize("name", LOADING)
def test_healthy_and_with_a_library_taken_away(name, tmp_path):
    # A real driver, which has every function but no GPU to start.
    prefix = conda_packages.environment("compat", ["cuda-compat=13.2"], "cuda-compat")
    if not prefix:
        pytest.skip("needs micromamba")
    env = Copy(tmp_path, frameworks(), True, LD_LIBRARY_PATH=prefix / "cuda-compat")
    library, code = LOADING[name]
    if name in NEED_A_FIX:
        assert env.verdict("--no-probes", name)["command"] == f"softcu fix {name}"
        assert not env.works(code)
        assert env.start("-m", "softcu", "fix", name).returncode == 0
    assert (env.verdict("--no-probes", name)["outcome"], env.works(code)) == ("runs", True)
    env.take_away(library)
    assert (env.verdict("--no-probes", name)["outcome"], env.works(code)) == ("cannot-run", False)


@pytest.mark.gpu
@pytest.mark.parametrize("name", COMPUTING)
def test_on_a_gpu(name, tmp_path):
    """A toolkit on the machine may stand in for what is taken away, and the doctor must know."""
    env = Copy(
        tmp_path,
        Path(sysconfig.get_path("purelib")),
        False,
        LD_LIBRARY_PATH=os.getenv("LD_LIBRARY_PATH", ""),
    )
    library, code = COMPUTING[name]
    assert (env.verdict(name)["text"], env.works(code)) == (f"{name} will run here", True)
    watched = env.verdict("--no-probes", "--watch", "--", env.folder / "bin/python", "-c", code)
    assert watched["outcome"] == "runs", watched
    env.take_away(library)
    verdict = env.verdict("--no-probes", name)
    assert (verdict["outcome"] == "runs") == env.works(code), verdict
