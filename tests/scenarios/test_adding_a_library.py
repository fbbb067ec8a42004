"""Follows "Adding a library" of docs/recipes.md in a copy of the tree."""

import re
import textwrap

import nvidia_wheels
import pytest
from harness import BUILD, assert_free_of_cuda, copy_of_the_tree, run

pytestmark = pytest.mark.large

PROGRAM = """#include <nvjpeg.h>
#include <stdio.h>
int main(void) {
  int major = 0;
  nvjpegStatus_t status = nvjpegGetProperty(MAJOR_VERSION, &major);
  printf("%s %d", status == NVJPEG_STATUS_NOT_INITIALIZED ? "absent" : status ? "failed" : "ran", major);
}
"""


def follow_the_manual(tree):
    for path in tree.glob("api/nvjpeg.*"):
        path.unlink()
    manual = (tree / "docs/recipes.md").read_text()
    steps = manual.partition("## Adding a library")[2].partition("\n## ")[0]
    name, overlay = re.search(r"Write `(\S+)`.*?```c\n(.*?) *```", steps, re.DOTALL).groups()
    (tree / name).write_text(textwrap.dedent(overlay))
    command = re.search(r"Run `(make tables[^`]*)`", steps)[1]
    run(*command.split(), "ONLY=nvjpeg", cwd=tree)


def build_archive(tree):
    """Only the new archive; the core of this checkout is the same, and is built already."""
    options = ["-DCMAKE_OPTIMIZE_DEPENDENCIES=ON"]
    run("cmake", "-S", tree, "-B", tree / "build", "-G", "Ninja", *options)
    run("cmake", "--build", tree / "build", "--target", "softcu_link13_nvjpeg")
    return tree / "build/lib/libsoftcu_link13_nvjpeg.a"


def test_nvjpeg_needs_only_its_overlay(tmp_path):
    tree = copy_of_the_tree(tmp_path / "softcu")
    (tree / "docs/versions-table.md").unlink()
    follow_the_manual(tree)
    assert "| nvjpeg | 12 | 13 |" in (tree / "docs/versions-table.md").read_text()
    archive = build_archive(tree)
    assert "-lsoftcu_link13_nvjpeg" in (tree / "build/softcu-cuda13.pc").read_text()

    parts = ["nvjpeg", "cuda-runtime", "cuda-crt", "cuda-cccl"]
    flags = [f"-I{nvidia_wheels.interface('13.0', part)}/include" for part in parts]
    flags += [archive, BUILD / "lib/libsoftcu.a", "-lstdc++", "-lm", "-ldl", "-lpthread"]
    program = tmp_path / "program"
    run("gcc", "-xc", "-", "-xnone", *flags, "-o", program, stdin=PROGRAM)
    assert_free_of_cuda(program)
    assert run(program, SOFTCU_NVJPEG_PATH="/no/nvjpeg").stdout == "absent 0"
    site = nvidia_wheels.site_packages("nvjpeg-13.0", "13.0", ["nvjpeg"])
    result = run(program, PYTHONPATH=site, SOFTCU_CUDA_PATH="/no/driver", SOFTCU_DEBUG=1)
    assert result.stdout == "ran 13"
    assert f"loading {site}/nvidia/cu13/lib/libnvjpeg.so.13" in result.stderr
