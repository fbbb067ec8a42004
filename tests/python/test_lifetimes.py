"""Callbacks and cuFile: the same scenarios on the fakes of tests/lifetimes, and on a GPU."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import HERE, IS_FREE_THREADED, execute, run, wheels


@pytest.fixture(params=["fakes", pytest.param("real", marks=pytest.mark.gpu)])
def scenario(request, tmp_path):
    variables = request.getfixturevalue("streaming_fakes") if request.param == "fakes" else {}

    def start(*arguments, **more):
        script = HERE / "scenarios/lifetimes.py"
        command = sys.executable, "-X", "faulthandler", script, *arguments
        return execute(*command, cwd=tmp_path, **variables | more)

    start.is_real = request.param == "real"
    return start


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data").write_bytes(os.urandom(1_000_000))
    return tmp_path / "data"


@pytest.mark.parametrize(
    "name",
    [
        "callables_run_in_order",
        "failed_enqueueing_frees",
        "exceptions_are_reported",
        "futures",
        "a_failed_stream_fails_the_future",
        "graphs_own_their_callables",
        "many_callbacks_leak_nothing",
    ],
)
def test_callbacks(scenario, name):
    result = scenario(name)
    assert (result.stdout, result.stderr) == ("done\n", "")


@pytest.mark.skipif(IS_FREE_THREADED, reason="the deadlock is over the GIL")
def test_a_ctypes_callback_deadlocks(scenario):
    result = scenario("free_with_the_gil", "ctypes", check=False)
    assert result.stderr.startswith("Timeout")
    assert "in free_with_the_gil" in result.stderr


@pytest.mark.parametrize("kind", ["softcu", "only C"])
def test_no_deadlock_without_the_gil_on_the_drivers_thread(scenario, kind):
    assert scenario("free_with_the_gil", kind).stdout == "done\n"


def test_a_file_is_read_into_device_memory(scenario, data):
    assert scenario("cufile_reads", data).stdout == "done\n"


def test_settings(scenario):
    warnings = scenario("cufile_settings").stderr
    assert scenario.is_real or "keeps its poll_thresh_size until it is closed" in warnings


@pytest.mark.parametrize("way", ["initialize", "open", "exit"])
def test_exits_with_the_driver_open_and_callbacks_pending(scenario, way, data):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        exits = range(34 if scenario.is_real else 5)
        results = list(pool.map(lambda _: scenario("exit_while_busy", way, data), exits))
    assert {result.stderr for result in results} == {""}


@pytest.mark.parametrize(
    "call",
    [
        "driver.cuDriverGetVersion()",
        "driver.cuInit(Slow())",
        "softcu.find('driver')",
        "softcu.load('driver').symbol('cuInit')",
        "softcu.callback.enqueue(Slow(), int)",
    ],
)
def test_exit_while_daemon_threads_are_inside_a_call(call, streaming_fakes):
    code = f"""
        import sys, threading, time
        import softcu.callback
        from softcu.bindings import driver

        class Slow:
            def __index__(self):
                while True:
                    time.sleep(0.01)

        def poll():
            while True:
                {call}

        class Lingers:  # While the interpreter is torn down, so that the threads ask for the GIL.
            def __del__(self, sleep=time.sleep):
                sleep(0.2)

        sys.lingers = Lingers()
        for _ in range(3):
            threading.Thread(target=poll, daemon=True).start()
        time.sleep(0.1)
        """
    assert run(code, **streaming_fakes).stderr == ""


def test_fork(streaming_fakes):
    script = HERE / "scenarios/lifetimes.py"
    result = execute(sys.executable, script, "fork_with_work_pending", **streaming_fakes)
    assert (result.stdout, result.stderr) == ("done\n", "")


def test_initialize_opens_once_and_closes_before_the_interpreter_ends(streaming_fakes):
    code = """
        import atexit, ctypes
        atexit.register(ctypes.CDLL(None).printf, b"atexit")
        from softcu import cufile_driver
        for _ in range(3):
            cufile_driver.initialize()
        """
    assert run(code, FAKE_CUFILE_LOG=1, **streaming_fakes).stdout == "open close atexit"


def test_without_cufile_every_call_explains():
    code = """
        import softcu
        from softcu.cufile_driver import *
        for call in [driver_open, driver_close, initialize, libcufile_version, lambda: get("poll_mode"),
                     lambda: set("poll_mode", True), lambda: properties.major_version]:
            try:
                call()
            except RuntimeError as error:
                print(error.cause)
        """
    lines = run(code, SOFTCU_CUFILE_PATH="/no/cufile").stdout.splitlines()
    assert lines == ["SOFTCU_CUFILE_PATH names /no/cufile, which holds no cufile"] * 7


def test_the_real_cufile_gives_its_version():
    code = "import softcu; print(softcu.cufile_driver.libcufile_version())"
    assert run(code, path=[wheels(13)]).stdout == "(1, 15)\n"


@pytest.mark.skipif(os.path.exists("/proc/modules"), reason="cuFile does not spin here")
def test_the_bindings_do_not_let_cufile_spin(streaming_fakes, tmp_path):
    library = tmp_path / "libcufile.so.1.17.0"
    library.write_bytes((streaming_fakes["SOFTCU_CUFILE_PATH"] / "libcufile.so.0").read_bytes())
    code = "from softcu.bindings import cufile; cufile.get_version(); cufile.driver_open()"
    result = run(code, check=False, **streaming_fakes | {"SOFTCU_CUFILE_PATH": library})
    assert "/proc/modules cannot be read" in result.stderr
