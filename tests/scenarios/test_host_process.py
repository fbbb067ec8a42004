"""What a relinked program's own process may do around softcu's first calls."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import BUILD, FAKES, fake_library, link_program, require, run

# docs/contributing.md says when to ask for more.
ROUNDS = int(os.environ.get("SOFTCU_TEST_RACES", 10))
NO_DRIVER = {"SOFTCU_CUDA_PATH": "/no/driver"}
ON_FAKE = {"SOFTCU_CUDART_PATH": FAKES / "13.0", **NO_DRIVER}
HEADERS = "dlfcn.h errno.h malloc.h pthread.h stdio.h stdlib.h string.h sys/resource.h unistd.h"
PRELUDE = "\n".join(["", *(f"#include <{name}>" for name in HEADERS.split())]) + (
    "\nint version() { int number = 0; cudaRuntimeGetVersion(&number); return number; }\n"
)


@pytest.fixture
def build(tmp_path):
    def link(source, *flags, name="program", archive="link13_cudart"):
        flags = "-pthread", "-D_GNU_SOURCE", *flags
        return link_program(PRELUDE + source, tmp_path / name, archive, *flags)

    return link


def runtime_that_reports(folder, number, more=""):
    source = f"int cudaRuntimeGetVersion(int* number) {{ *number = {number}; return 0; }} {more}"
    return fake_library(folder / "libcudart.so.13", source)


def in_rounds(one_round):
    with ThreadPoolExecutor(2) as pool:
        return set(pool.map(one_round, range(ROUNDS)))


def without_randomisation():
    """The sanitizers of GCC 12 cannot cope with the widest address randomisation."""
    return ["setarch", "-R"] if run("setarch", "-R", "true", code=None).returncode == 0 else []


def test_exit_waits_for_a_library_that_is_being_constructed(build, tmp_path):
    slow = """void exit(int), abort(void); int atexit(void (*)(void)), is_whole;
        void tear_down(void) { if (!is_whole) abort(); }
        __attribute__((constructor)) void construct() {
          atexit(tear_down); write(9, "", 1); usleep(20000); is_whole = 1; }"""
    library = runtime_that_reports(tmp_path, 13000, slow)
    program = build("""
        void* first_call(void* unused) { version(); pause(); }
        int main() { int ends[2]; char byte; pthread_t thread; pipe(ends); dup2(ends[1], 9);
          pthread_create(&thread, 0, first_call, 0); return read(ends[0], &byte, 1) - 1; }""")
    variables = {"SOFTCU_CUDART_PATH": library, **NO_DRIVER}
    assert in_rounds(lambda _: run(program, code=None, **variables).returncode) == {0}


def test_exit_at_any_moment_of_a_real_librarys_first_call(build, wheels):
    program = build(
        """void* first_call(void* unused) { int a, b; nvrtcVersion(&a, &b); pause(); }
        int main(int count, char** words) { pthread_t thread;
          pthread_create(&thread, 0, first_call, 0); usleep(atoi(words[1])); return 0; }""",
        f"-L{BUILD}/lib",
        "-lsoftcu_link13_cudart",
        archive="link13_nvrtc",
    )
    variables = {"PYTHONPATH": wheels("13.0"), **NO_DRIVER}

    def leave(index):
        return run(program, index * 30_000 // ROUNDS, code=None, **variables).returncode

    assert in_rounds(leave) == {0}


def test_searches_do_not_starve_a_fork(build):
    """A fork that gave up waiting would leave its child without CUDA."""
    program = build("""
        void* search(void* unused) { for (;;) softcu_available("nvrtc", 0); }
        int main() { pthread_t thread; int status;
          for (int i = 0; i < 3; ++i) pthread_create(&thread, 0, search, 0);
          usleep(5000);
          if (fork() == 0) { printf("%d", version()); fflush(stdout); _exit(0); }
          wait(&status); _exit(status); }""")
    assert in_rounds(lambda _: run(program, **ON_FAKE).stdout) == {"13000"}


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("RLIMIT_NOFILE, 3", "Too many open files"), ("RLIMIT_AS, 48 << 20", "allocate memory")],
)
def test_a_shortage_is_named_and_forgotten(build, tmp_path, limit, cause):
    library = runtime_that_reports(tmp_path, 13000, "char room[64 << 20];")
    program = build(f"""
        void with(int what, rlim_t most) {{
          struct rlimit old, tight; getrlimit(what, &old); tight = old; tight.rlim_cur = most;
          setrlimit(what, &tight); int number = version(); setrlimit(what, &old);
          printf("%d %s|", number, softcu_last_error()); }}
        int main() {{ with({limit}); printf("%d", version()); }}""")
    during, after = run(program, SOFTCU_CUDART_PATH=library, **NO_DRIVER).stdout.split("|")
    assert during.startswith("0 error: the process ran short") and cause in during
    assert after == "13000"


def test_interrupted_calls_are_repeated(build):
    program = build(
        """int __real_open(const char*, int), count;
        int __wrap_open(const char* path, int flags) {
          if (++count % 3 == 0) return __real_open(path, flags);
          errno = EINTR; return -1; }
        int main() { int number = version(); printf("%d %d", number, count > 0); }""",
        "-Wl,--wrap=open",
    )
    assert run(program, **ON_FAKE).stdout == "13000 1"


def test_errno_and_a_pending_dlerror_survive_a_first_call(build):
    program = build("""int main() { dlopen("/no/plugin.so", RTLD_NOW); errno = EDOM;
        int number = version(), kept = errno == EDOM; printf("%d %d %s", number, kept, dlerror()); }""")
    output = run(program, **ON_FAKE).stdout
    assert output.startswith("13000 1 ") and "/no/plugin.so: cannot open" in output


@pytest.mark.parametrize("runpath", ["{}/own", "$ORIGIN/../own"])
@pytest.mark.parametrize("way", ["plain", "deleted", "loader", "relative"])
def test_the_runpath_is_the_one_that_was_loaded(build, tmp_path, runpath, way):
    runtime_that_reports(tmp_path / "own", 13099)
    (tmp_path / "bin").mkdir()
    program = build(
        """int main(int count, char** words) { if (count > 1) unlink(words[0]);
          chdir("/"); printf("%d", version()); }""",
        f"-Wl,-rpath,{runpath.format(tmp_path)}",
        name="bin/program",
    )
    loader = run("readelf", "-p", ".interp", program).stdout.split()[-1]
    command = {
        "plain": [program],
        "deleted": [program, "delete"],
        "loader": [loader, program],
        "relative": [loader, "bin/program"],
    }[way]
    assert run(*command, cwd=tmp_path, **NO_DRIVER).stdout == "13099"


def test_the_runpath_needs_no_proc(build, tmp_path):
    runtime_that_reports(tmp_path / "own", 13099)
    program = build('int main() { printf("%d", version()); }', f"-Wl,-rpath,{tmp_path}/own")
    hidden = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs none /proc && exec "$@"', "sh"]
    can_hide = shutil.which("unshare") and run(*hidden, "true", code=None).returncode == 0
    require(can_hide, "cannot hide /proc", "SOFTCU_REQUIRE_NAMESPACES")
    assert run(*hidden, program, **NO_DRIVER).stdout == "13099"


def test_reloading_a_plugin_leaves_nothing_behind(build, tmp_path):
    """More rounds than a process has thread keys."""
    plugin = build("", "-shared", "-fPIC", name="plugin.so")
    host = f"""{PRELUDE.rpartition("int version")[0]}
        long use(int rounds) {{
          while (rounds--) {{ void* plugin = dlopen("{plugin}", RTLD_NOW);
            if (((int (*)())dlsym(plugin, "version"))() != 13000) exit(1);
            dlclose(plugin); }}
          return mallinfo2().uordblks; }}
        int main() {{ pthread_key_t key; long warm = use(20), growth = use(1100) - warm;
          printf("%ld", growth); return pthread_key_create(&key, 0); }}"""
    run("gcc", "-w", "-xc", "-", "-o", tmp_path / "host", stdin=host)
    assert int(run(tmp_path / "host", **ON_FAKE).stdout) < 4096


def test_error_texts_do_not_pile_up(build):
    program = build("""
        long fail(int from, int to) { char name[64];
          for (; from < to; ++from) { sprintf(name, "nothing%d", from); softcu_available(name, 0); }
          return mallinfo2().uordblks; }
        int main() { long warm = fail(0, 1000), growth = fail(1000, 3000) - warm;
          printf("%ld %s", growth, softcu_last_error()); }""")
    growth, error = run(program).stdout.split(maxsplit=1)
    assert int(growth) < 4096 and '"nothing2999"' in error


def test_a_users_thread_sanitizer_has_nothing_to_report(build, tmp_path):
    library = runtime_that_reports(tmp_path, 13000)
    program = build(
        """void* first_call(void* unused) { if (version() != 13000) abort(); return 0; }
        int main() { pthread_t threads[4];
          for (int i = 0; i < 4; ++i) pthread_create(&threads[i], 0, first_call, 0);
          for (int i = 0; i < 4; ++i) pthread_join(threads[i], 0); }""",
        "-fsanitize=thread",
    )
    command = *without_randomisation(), program
    variables = {"SOFTCU_CUDART_PATH": library, "TSAN_OPTIONS": "atexit_sleep_ms=0", **NO_DRIVER}
    assert in_rounds(lambda _: run(*command, **variables).stderr) == {""}


@pytest.mark.parametrize("use", ["", '((int (*)())dlsym(plugin, "version"))();'])
def test_a_users_leak_sanitizer_has_nothing_to_report(build, tmp_path, use):
    library = runtime_that_reports(tmp_path, 13000)
    plugin = build("", "-shared", "-fPIC", name="plugin.so")
    host = f"""#include <dlfcn.h>
        int main() {{ void* plugin = dlopen("{plugin}", RTLD_NOW); {use} return dlclose(plugin); }}"""
    run("gcc", "-fsanitize=address", "-xc", "-", "-o", tmp_path / "host", stdin=host)
    result = run(*without_randomisation(), tmp_path / "host", SOFTCU_CUDART_PATH=library)
    assert result.stderr == ""


def test_a_library_that_is_named_outright_touches_no_other_folder(build, tmp_path):
    program = build('int main() { printf("%d", version()); }')
    tracer = [shutil.which("strace"), "-o", tmp_path / "trace", "-e", "trace=%file"]
    elsewhere = dict.fromkeys(["PATH", "PYTHONPATH", "VIRTUAL_ENV", "CONDA_PREFIX"], "/dead/mount")
    result = run(*tracer, program, SOFTCU_CUDART_PATH=FAKES / "13.0", **elsewhere)
    trace = (tmp_path / "trace").read_text()
    assert result.stdout == "13000" and "libcudart.so.13" in trace and "/dead/" not in trace


@pytest.mark.parametrize("others", [0, 40])
def test_a_library_that_is_installed_later_is_seen(build, tmp_path, others):
    """The folders are dated back, since the listing of one that has just changed is not kept."""
    folders = [tmp_path / f"package{index}/lib" for index in range(others + 1)]
    for folder in folders:
        folder.mkdir(parents=True)
        (folder / "libother.so").touch()
        os.utime(folder, (0, 0))
    fresh = fake_library(tmp_path / "staged/libnvshmem_host.so.3")
    program = build(f"""int main() {{
        printf("%d ", softcu_available("cudart", 0));
        printf("%d ", softcu_available("nvshmem_host", 0));
        rename("{fresh}", "{folders[-1] / fresh.name}");
        printf("%d", softcu_available("nvshmem_host", 0)); }}""")
    path = os.pathsep.join(map(str, [FAKES / "13.0", *folders]))
    assert run(program, LD_LIBRARY_PATH=path, **NO_DRIVER).stdout == "1 0 1"
