"""The Python examples, and the manual's Python snippets."""

import re
import sys

import pytest
from support import ROOT, execute, run, wheels

LAUNCH = ROOT / "examples/launch.py"
# A block after a marker belongs to a transcript, which tests/manual runs.
SNIPPETS = {
    f"{page.stem}-{index}": code
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    for index, code in enumerate(
        re.findall(r"(?<!-->\n)(?<!-->\n\n)```python\n(.*?)```", page.read_text(), re.DOTALL)
    )
}


def test_the_extension_imports_with_no_cuda(tmp_path, fakes):
    pip = sys.executable, "-m", "pip", "install", "--no-build-isolation", "--target", tmp_path
    execute(*pip, ROOT / "examples/extension", path=[wheels(13)])
    code = "import gpu_count; print('imported'); print(gpu_count.count())"
    absent = run(code, path=[tmp_path], check=False, SOFTCU_CUDA_PATH="/no/driver")
    assert absent.stdout == "imported\n"
    assert "RuntimeError: no GPU: SOFTCU_CUDA_PATH names /no/driver" in absent.stderr
    assert run(code, path=[tmp_path], **fakes).stdout == "imported\n0\n"


@pytest.mark.parametrize("major", [12, 13])
def test_the_script_compiles_without_a_gpu(major):
    result = execute(sys.executable, LAUNCH, path=[wheels(major)], SOFTCU_CUDA_PATH="/no/driver")
    assert re.match(rf"NVRTC {major}\.\S+ made ptx\nNo GPU: SOFTCU_CUDA_PATH", result.stdout)


@pytest.mark.gpu
def test_the_script_launches():
    assert execute(sys.executable, LAUNCH).stdout.endswith("All 1000 squares are right\n")


@pytest.mark.parametrize("name", SNIPPETS)
def test_snippet_runs(name, streaming_fakes, tmp_path):
    (tmp_path / "ctranslate2.py").touch()
    driver = streaming_fakes["SOFTCU_CUDA_PATH"] if "cuInit" in SNIPPETS[name] else "/no/driver"
    assert run(SNIPPETS[name], path=[wheels(12), tmp_path], SOFTCU_CUDA_PATH=driver).stderr == ""
