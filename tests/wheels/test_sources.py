"""Installing without a wheel. Each builds all of softcu, which takes minutes."""

import sys

import pytest
from harness import ROOT, run


@pytest.mark.parametrize("source", ["sdist", "git"])
def test_pip_builds_and_installs_it(source, tmp_path):
    wanted = next(ROOT.glob("dist/*.tar.gz")) if source == "sdist" else f"git+{ROOT.as_uri()}"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-cache-dir",
        "--target",
        tmp_path,
        wanted,
        seconds=1800,
    )
    check = "import softcu; print(softcu.__file__, all(softcu.features().values()))"
    said = run(sys.executable, "-c", check, cwd=tmp_path).stdout
    assert said == f"{tmp_path}/softcu/__init__.py True\n"
