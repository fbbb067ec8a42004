import functools
import os

import nvidia_wheels
import pytest
import toolkit


def pytest_addoption(parser):
    parser.addoption("--skip-code", type=int, help="exit with this if all tests were left out")


def pytest_sessionfinish(session, exitstatus):
    code = session.config.getoption("skip_code")
    if code and exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
        if "passed" not in outcomes and ("skipped" in outcomes or "deselected" in outcomes):
            session.exitstatus = code


@pytest.fixture(scope="session")
def cuda_root():
    return toolkit.installed() or toolkit.from_wheels()


@pytest.fixture(scope="session")
def wheels():
    """Gives a site-packages folder with the real compilers, runtime and headers of a release."""

    @functools.cache
    def install(release):
        parts = ["cuda-runtime", "cuda-nvrtc", "cuda-crt", "cuda-cccl", "nvvm", "nvjitlink"]
        if release == "11.8":
            parts.remove("nvjitlink")
        return nvidia_wheels.site_packages(f"compilers-{release}", release, parts)

    return install


@pytest.fixture
def data(tmp_path):
    """A file for cuFile to read."""
    (tmp_path / "data").write_bytes(os.urandom(1_000_000))
    return tmp_path / "data"
