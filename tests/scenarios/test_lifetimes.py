"""The scenarios of tests/lifetimes, with fakes: as they are, and under each sanitizer."""

import shutil
from pathlib import Path

import nvidia_wheels
import pytest
from harness import BUILD, FAKES, ROOT, run
from lifetimes import EXPECTED, WAYS_TO_EXIT

FOLDER = BUILD / "lifetimes"
SUPPRESSIONS = ROOT / "tests/lifetimes/thread-suppressions.txt"
SANITIZERS = [pytest.param(name, marks=pytest.mark.slow) for name in ("thread", "address")]


def registration(name):
    return f"open {name}; function {name} kernel -1 9; end {name}"


@pytest.fixture(params=["plain", *SANITIZERS])
def scenario(request):
    folder = FOLDER / request.param
    variables = {
        "SOFTCU_CUDA_PATH": folder,
        "SOFTCU_CUFILE_PATH": folder,
        "SOFTCU_CUDART_PATH": FAKES / "13.0",
        "TSAN_OPTIONS": f"halt_on_error=1 atexit_sleep_ms=0 suppressions='{SUPPRESSIONS}'",
    }
    # The sanitizers of GCC 12 cannot cope with the widest address randomisation.
    fixed = ["setarch", "-R"] if run("setarch", "-R", "true", code=None).returncode == 0 else []

    def start(name, *arguments, **more):
        result = run(*fixed, folder / "lifetimes", name, *arguments, **variables | more)
        assert "Sanitizer" not in result.stderr
        return result

    start.plugin = folder / "libplugin.so"
    return start


@pytest.mark.parametrize("name", EXPECTED)
def test_what_also_holds_on_a_gpu(scenario, name, data):
    assert scenario(name, data).stdout == EXPECTED[name]


def test_what_a_callback_throws_is_reported(scenario):
    assert "a host callback threw: out of paper\n" in scenario("callbacks_run_in_order").stderr


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({}, "cuStreamAddCallback gave CUDA_ERROR_NOT_INITIALIZED (3)"),
        ({"SOFTCU_DISABLE": 1}, "switched off"),
    ],
)
def test_a_callback_is_freed_if_enqueueing_fails(scenario, variables, cause):
    output = scenario("callback_is_freed_if_enqueueing_fails", **variables).stdout
    assert cause in output
    assert output.endswith(": 0 runs, 1 frees\n")


def test_a_callback_is_freed_if_the_graph_will_not_take_it(scenario):
    output = scenario("callback_lives_as_long_as_its_graph", FAKE_RETAIN_FAILS=1).stdout
    assert output == "refused: 0 runs, 1 frees\ndestroyed: 0 runs, 1 frees\n"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("guards_are_counted", "open end close open exit close "),
        (
            "nothing_is_called_during_exit",
            "open exit close cuFile's driver has been closed, since the process is exiting ",
        ),
        (
            "fork_with_the_driver_open",
            "open this process was forked while its parent had cuFile's driver open close ",
        ),
    ],
)
def test_the_order_of_opening_and_closing(scenario, name, expected):
    assert scenario(name, FAKE_CUFILE_LOG=1).stdout == expected


@pytest.mark.parametrize("way", WAYS_TO_EXIT)
def test_exit_closes_cufile_before_any_teardown(scenario, way, data):
    output = scenario("exit_while_busy", f"{way}:{data}", FAKE_CUFILE_LOG=1).stdout
    assert output == "open exit close "


def test_settings_outlast_a_closing(scenario):
    assert scenario("settings").stdout.splitlines() == [
        "first: 0/0 4/4 131072/131072",
        "set: 1/1 8/8 65536/65536",
        "waiting: 1/1 16/8 65536/65536",
        "reopened: 1/1 16/16 65536/65536",
    ]


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"FAKE_CUFILE_FAILS": 1}, "gave CU_FILE_PERMISSION_DENIED (5025)"),
        ({"SOFTCU_CUFILE_PATH": "/no/cufile"}, "SOFTCU_CUFILE_PATH names /no/cufile"),
        ({"SOFTCU_DISABLE": 1}, "switched off"),
    ],
)
def test_a_failure_to_open_names_its_cause(scenario, variables, cause):
    assert cause in scenario("opening_fails", **variables).stdout


def test_an_old_cufile(scenario):
    assert scenario("version").stdout == "1150\n"
    old = {"SOFTCU_CUFILE_PATH": FOLDER / "old", "FAKE_CUFILE_LOG": 1}
    assert scenario("version", **old).stdout.startswith("cuFileGetVersion is not in cufile")
    assert scenario("guards_are_counted", **old).stdout == "open end close open exit close "


def real_cufile(release, *command, **variables):
    site = nvidia_wheels.site_packages(f"cufile-{release}", release, ["cufile"])
    return run(*command, PYTHONPATH=site, SOFTCU_CUDA_PATH="/no/driver", **variables).stdout


def test_real_cufile_without_a_driver(tmp_path):
    program = FOLDER / "plain/lifetimes"
    assert real_cufile("13.0", program, "version") == "1150\n"
    assert real_cufile("13.0", program, "opening_fails", cwd=tmp_path).startswith(
        "cuFile needs the driver"
    )
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["opening_fails", "relinked_open_fails"])
def test_real_cufile_is_not_left_to_spin(name):
    hidden = []
    if Path("/proc/modules").exists():
        # Not even root may read that file.
        hide = 'mount --bind /proc/sys/vm/drop_caches /proc/modules && exec "$@"'
        hidden = ["unshare", "-rm", "sh", "-c", hide, "sh"]
        if not shutil.which("unshare") or run(*hidden, "true", code=None).returncode != 0:
            pytest.skip("cannot hide /proc/modules")
    output = real_cufile("13.2", *hidden, FOLDER / "plain/lifetimes", name)
    assert "cufile 1.17" in output
    assert "/proc/modules cannot be read" in output


def test_many_first_calls_replay_once(scenario):
    for _ in range(3):
        assert scenario("first_calls_together").stdout == registration("program") + "\n"


@pytest.mark.parametrize("how", ["races_a_first_call", "waits_for_a_load"])
def test_a_first_call_from_a_plugins_constructor(scenario, how):
    for _ in range(10 if how == "races_a_first_call" else 1):
        output = scenario(f"plugin_constructor_{how}", scenario.plugin).stdout
        assert output == registration("plugin") + "\n"


def test_calls_from_static_constructors_and_destructors(scenario):
    assert scenario("only_main", GLOBAL_CALLS=1).stdout == "constructed main destroyed "


def test_fork_during_a_first_call(scenario):
    assert scenario("fork_during_a_first_call").stdout == registration("program") + "\n"


def test_a_plugin_is_unloaded_while_the_program_goes_on(scenario):
    once = registration("plugin") + "; close plugin"
    assert scenario("plugin_is_unloaded", scenario.plugin).stdout == f"{once}; {once}\n"


def test_a_plugin_with_work_pending_stays_loaded(scenario):
    result = scenario("plugin_with_work_pending_is_closed", scenario.plugin, FAKE_CUFILE_LOG=1)
    assert result.stdout == "open ran exit close "
