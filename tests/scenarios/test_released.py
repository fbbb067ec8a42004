"""A released softcu and today's in one process, each as the host and as its plug-in."""

import shlex

import pytest
from api_tables import Api
from harness import BUILD, FAKES, PREFIX, ROOT, require, run

pytestmark = pytest.mark.slow

COMMIT = "33a0382"
SOURCES = ROOT / "tests/released"
NO_DRIVER = {"SOFTCU_CUDA_PATH": "/no/driver"}
INSUFFICIENT_DRIVER = "35"


def flags_of_the_release():
    """Its tree and its build stay in the build folder for the next run."""
    folder = BUILD / f"released-{COMMIT}"
    source = folder / "source"
    if not source.exists():
        has_commit = run("git", "cat-file", "-e", COMMIT, cwd=ROOT, code=None).returncode == 0
        require(has_commit, f"needs the repository's history, with commit {COMMIT}")
        (folder / "partial").mkdir(parents=True, exist_ok=True)
        run("git", "archive", "-o", folder / "source.tar", COMMIT, cwd=ROOT)
        run("tar", "-xf", folder / "source.tar", "-C", folder / "partial")
        (folder / "partial").rename(source)
    run("cmake", "-S", SOURCES, "-B", folder / "build", "-G", "Ninja", f"-DSOURCE={source}")
    run("cmake", "--build", folder / "build", "--target", "softcu_core", "softcu_link13_cudart")
    archives = [f"-L{folder}/build/softcu/lib", "-lsoftcu_link13_cudart", "-lsoftcu"]
    return [f"-I{source}/include", *archives, "-ldl", "-lpthread"]


def flags_of_today():
    query = ["pkg-config", "--cflags", "--libs", "softcu-cuda13"]
    return shlex.split(run(*query, PKG_CONFIG_PATH=PREFIX / "lib/pkgconfig").stdout)


@pytest.fixture(scope="module", params=["released host", "released plug-in"])
def steps(request, tmp_path_factory):
    """Runs the steps of tests/released/host.cpp in a new process, and gives their answers."""
    folder = tmp_path_factory.mktemp("copies")
    host, plugin = flags_of_the_release(), flags_of_today()
    if request.param == "released plug-in":
        host, plugin = plugin, host
    compiler = ["g++", "-std=c++17", "-fno-gnu-unique", f"-I{ROOT}/tests", f"-I{ROOT}/src"]
    compiler += [f"-I{each}" for each in Api("cudart").include_folders("13.0")]
    compiler += [SOURCES / "copy.cpp"]
    run(*compiler, '-DROLE="host"', SOURCES / "host.cpp", *host, "-o", folder / "host")
    # With every symbol defined and bound inside it, the plug-in cannot borrow the host's code.
    shared = ["-shared", "-fPIC", "-Wl,--no-undefined,-Bsymbolic"]
    run(*compiler, '-DROLE="plugin"', *shared, *plugin, "-o", folder / "plugin.so")

    def take(*words, **variables):
        result = run(folder / "host", folder / "plugin.so", *words, **NO_DRIVER, **variables)
        return result.stdout.splitlines()

    return take


def registration(name):
    return f"open {name}; function {name} kernel -1 9; end {name}"


either_first = pytest.mark.parametrize(
    ("first", "second"), [("host", "plugin"), ("plugin", "host")]
)


@either_first
def test_they_share_the_configuration(steps, first, second):
    words = ["open", f"{first}:configure={FAKES}/12.2", f"{second}:find", f"{second}:version"]
    # Without the configuration, the second would take the runtime on the library path.
    answers = steps(*words, SOFTCU_CUDA_MAJOR=12, LD_LIBRARY_PATH=FAKES / "12.9")
    assert answers == ["configured", f"{FAKES}/12.2/libcudart.so.12", "12020"]


@either_first
def test_they_share_the_chosen_runtime(steps, first, second):
    words = ["open", f"{first}:configure={FAKES}/12.2", f"{first}:version"]
    words += [f"{second}:configure={FAKES}/12.9", f"{second}:version", f"{second}:find"]
    answers = steps(*words, SOFTCU_CUDA_MAJOR=12)
    assert answers[1:] == ["12020", "configured", "12020", f"{FAKES}/12.2/libcudart.so.12"]


@either_first
def test_they_share_the_last_error(steps, first, second):
    words = ["open", f"{second}:last_error", f"{first}:version", f"{second}:last_error"]
    words += [f"{second}:cudaGetLastError"]
    before, version, after, status = steps(*words, SOFTCU_CUDART_PATH="/no/runtime")
    assert (before, version, status) == ("", "0", INSUFFICIENT_DRIVER)
    assert "SOFTCU_CUDART_PATH names /no/runtime" in after


@either_first
def test_the_first_call_replays_the_kernels_of_both_once(steps, first, second):
    words = ["open", "calls", f"{first}:version", "calls", f"{second}:version", "calls"]
    replayed = f"{registration('host')}; {registration('plugin')}"
    answers = steps(*words, SOFTCU_CUDART_PATH=FAKES / "13.0")
    assert answers == ["none", "13000", replayed, "13000", ""]


def test_what_the_plugin_started_outlives_it(steps):
    words = ["open", "plugin:version", "calls", "close", "calls", "host:version", "open", "calls"]
    answers = steps(*words, SOFTCU_CUDART_PATH=FAKES / "13.0")
    assert answers[2:] == ["close plugin", "13000", registration("plugin")]


def test_a_plugin_that_is_closed_before_the_first_call_is_not_replayed(steps):
    answers = steps("open", "close", "host:version", "calls", SOFTCU_CUDART_PATH=FAKES / "13.0")
    assert answers == ["13000", registration("host")]
