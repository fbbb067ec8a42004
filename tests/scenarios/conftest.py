import functools
import json
import os
import shlex
import shutil

import nvidia_wheels
import pytest
import toolkit
from harness import PREFIX, SOFTCU, require, run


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
    return toolkit.installed() or toolkit.from_wheels(SOFTCU)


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


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Links that softcu rewrites leave files in the cache, which must not be the user's."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="module")
def driver_only():
    """A command prefix that runs the rest with the machine's own runtimes hidden."""
    listing = json.loads(run(PREFIX / "bin/softcu", "list", "--json").stdout)
    files = {
        component["path"]
        for installation in listing["installations"]
        for component in installation["components"]
        if (component["name"], component["kind"]) == ("cudart", "library")
    }
    if not files:
        return []
    mounts = "".join(f"mount --bind /dev/null {shlex.quote(file)} && " for file in files)
    start = ["unshare", "-rm", "sh", "-c", f'{mounts}exec "$@"', "sh"]
    can_hide = shutil.which("unshare") and run(*start, "true", code=None).returncode == 0
    require(can_hide, "cannot hide the machine's runtime", "SOFTCU_REQUIRE_NAMESPACES")
    return start


@pytest.fixture
def data(tmp_path):
    """A file for cuFile to read."""
    (tmp_path / "data").write_bytes(os.urandom(1_000_000))
    return tmp_path / "data"
