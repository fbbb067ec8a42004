"""Many threads at once. On a free-threaded Python nothing but softcu's own care keeps them apart."""

import os

from support import IS_FREE_THREADED, run, scenario

SECONDS = float(os.environ.get("SOFTCU_TEST_THREAD_SECONDS", 2))


def test_names_first_calls_and_shared_structs(fakes):
    assert scenario("many_threads", SECONDS, **fakes) == [
        f"GIL {'off' if IS_FREE_THREADED else 'on'}"
    ]


def test_callbacks_from_many_threads(streaming_fakes):
    code = f"""
        import threading, time
        from concurrent.futures import ThreadPoolExecutor
        from softcu import callback
        from softcu.bindings import driver
        start = threading.Barrier(16)

        def work(number):
            start.wait()
            driver.cuInit(0)
            driver.cuCtxSetCurrent(driver.cuDevicePrimaryCtxRetain(0)[1])
            stream, seen, rounds = driver.cuStreamCreate(0)[1], [], 0
            deadline = time.monotonic() + {SECONDS / 4}
            while not rounds or time.monotonic() < deadline:
                assert driver.cuLaunchHostFunc(stream, seen.append, rounds) == (0,)
                assert callback.enqueue(stream, lambda: number).result(60) == number
                rounds += 1
            return seen == list(range(rounds))

        with ThreadPoolExecutor(16) as pool:
            print(sum(pool.map(work, range(16))))
    """
    assert run(code, **streaming_fakes).stdout == "16\n"
