"""`softcu build` with single links: how libraries are named, each linker, and what goes wrong."""

import os
import shutil
import signal
import subprocess
import time

import pytest
from building import (
    ABSENT,
    CALLER,
    MAIN,
    NO_DRIVER,
    PRESENT,
    SOFTCU,
    assert_switched,
    build,
    fake_cublas,
    fake_runtime,
    link,
    linkable,
)
from harness import PREFIX, assert_free_of_cuda, fake_library, needed_by, run

PROGRAM = CALLER + MAIN
LLD = "-B/usr/lib/llvm-14/bin"


@pytest.fixture
def cublas(tmp_path):
    return fake_cublas(tmp_path / "cuda lib")


@pytest.fixture
def app(tmp_path):
    return tmp_path / "app"


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld", "mold"])
@pytest.mark.parametrize("compiler", ["gcc", "clang-14"])
def test_each_compiler_keeps_its_choice_of_linker(compiler, linker, cublas, app):
    flags = [f"-fuse-ld={linker}", *[LLD] * (compiler == "gcc"), f"-L{cublas.parent}", "-lcublas"]
    assert (
        link(PROGRAM, app, *flags, compiler=[compiler, "-xc"]) == "softcu: switched app: cublas\n"
    )
    assert_switched(app, cublas)
    marks = {"gold": b".note.gnu.gold-version", "lld": b"LLD 14", "mold": b"mold 1."}
    assert [name for name in marks if marks[name] in app.read_bytes()] == [linker][
        : linker in marks
    ]
    assert "RWE" not in run("readelf", "-lW", app).stdout


@pytest.mark.parametrize(
    "spelling",
    [
        "{file}",
        "{folder}/libcublas.so",
        "-L{folder}|-l:libcublas.so.13",
        "-Wl,-l,cublas|-Wl,-L,{folder}",
        "-Xlinker|--library=cublas|-Xlinker|--library-path={folder}",
        "-Wl,--start-group|{file}|-lm|{file}|-Wl,--end-group",
        "-Wl,--whole-archive|{file}|-Wl,--no-whole-archive",
        "-Wl,--push-state,-Bstatic,--pop-state|-L{folder}|-lcublas",
        "{file}|-no-pie|-Wl,--gc-sections,-z,now,--fatal-warnings|-s",
        "{file}|-O2|-flto",
    ],
)
def test_each_way_to_name_a_library(spelling, cublas, app):
    link(PROGRAM, app, *spelling.format(file=cublas, folder=cublas.parent).split("|"))
    assert_switched(app, cublas)


def test_a_library_that_comes_before_its_caller(cublas, app):
    (app.parent / "main.c").write_text(PROGRAM)
    build("gcc", "-Wl,--no-as-needed", cublas, app.parent / "main.c", "-o", app)
    assert_switched(app, cublas)


@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_response_files_with_spaces_and_quotes(linker, tmp_path):
    cublas = fake_cublas(tmp_path / 'it\'s "here" \\ größe')
    quoted = str(cublas).replace("\\", "\\\\").replace('"', '\\"')
    (tmp_path / "inner list").write_text(f'"{quoted}"\r\n')
    (tmp_path / "outer").write_text("--as-needed\t@inner\\ list")
    said = link(PROGRAM, tmp_path / "my \x1b app", LLD, f"-fuse-ld={linker}", "-Wl,@outer")
    assert said == "softcu: switched my \\x1b app: cublas\n"
    assert_switched(tmp_path / "my \x1b app", cublas)


@pytest.mark.parametrize("linker", ["gold", "lld", "mold"])
@pytest.mark.parametrize("runtime", ["libcudart.so", "libcudart_static.a"])
def test_each_linker_takes_softcus_runtime(linker, runtime, cuda_root, app):
    source = 'int main() { int n = 0; cudaRuntimeGetVersion(&n); printf("%d", n); }'
    link(source, app, LLD, f"-fuse-ld={linker}", "-Wl,--as-needed", cuda_root / "lib64" / runtime)
    assert_free_of_cuda(app)
    assert run(app, SOFTCU_CUDART_PATH=fake_runtime("12.9"), **NO_DRIVER).stdout == "12090"


@pytest.mark.parametrize("major", [12, 13])
def test_the_abi_is_that_of_the_library_it_would_have_linked(major, app):
    runtime = fake_runtime({12: "12.9", 13: "13.0"}[major])
    source = "int main() { int n = 0; cudaRuntimeGetVersion(&n); return n / 1000; }"
    link(source, app, runtime, "-Wl,-Map=map")
    assert f"libsoftcu_link{major}_cudart.a(" in (app.parent / "map").read_text()
    both = f"{fake_runtime('12.9').parent}:{fake_runtime('13.0').parent}"
    run(app, code=major, SOFTCU_PATH=both, **NO_DRIVER)


def test_a_soname_of_both_majors_follows_the_rest_of_the_link(app):
    curand = linkable(app.parent / "libcurand.so.10", "int curandGetVersion() {}")
    link("int main() { curandGetVersion(0); }", app, curand, fake_runtime("12.9"), "-Wl,-Map=map")
    assert "libsoftcu_link12_curand.a(" in (app.parent / "map").read_text()


def test_the_static_runtime_stays_as_the_last_resort(cuda_root, app):
    source = 'int main() { int n = 0; cudaRuntimeGetVersion(&n); printf("%d", n); }'
    said = link(source, app, f"-L{cuda_root}/lib64", "-lcudart_static", "-Wl,-Map=map")
    assert said == "softcu: switched app: cudart (with the static one as a last resort)\n"
    assert "built_for_13_0" in (app.parent / "map").read_text()
    assert_free_of_cuda(app)
    assert run(app, SOFTCU_DISABLE=1).stdout == "0"
    shared = run(app, SOFTCU_CUDART_PATH=fake_runtime("12.9"), **NO_DRIVER)
    assert shared.stdout == "12090"


def test_a_function_of_the_static_runtime_that_is_newer_than_the_tables(
    cuda_root, driver_only, app
):
    toolkit = app.parent / "toolkit"
    (toolkit / "lib").mkdir(parents=True)
    (toolkit / "include").symlink_to(cuda_root / "include")
    archive = shutil.copy(cuda_root / "lib64/libcudart_static.a", toolkit / "lib")
    hidden = '__attribute__((visibility("hidden"))) int cudaNewest(int n) { return n + 1; }'
    run("gcc", "-c", "-fPIC", "-xc", "-", "-o", toolkit / "new.o", stdin=hidden)
    run("ar", "rs", archive, toolkit / "new.o")
    link("int main() { return cudaNewest(8); }", app, archive)
    run(app, code=35, SOFTCU_DISABLE=1)
    # Beside a shared runtime it must not reach the built-in one, which has its own state.
    run(app, code=801 % 256, SOFTCU_CUDART_PATH=fake_runtime("13.0"), **NO_DRIVER)
    run(*driver_only, app, code=9, **NO_DRIVER)


def test_a_link_without_cuda_gives_the_same_bytes(tmp_path):
    said = link("int main() {}", tmp_path / "with", "-lm")
    assert "no link of this build used a CUDA library" in said
    run("gcc", "-w", "-xc", "-", "-xnone", "-o", tmp_path / "without", "-lm", stdin="int main() {}")
    assert (tmp_path / "with").read_bytes() == (tmp_path / "without").read_bytes()


def test_equal_links_give_equal_programs(cublas, tmp_path):
    for name in "one", "two":
        link(PROGRAM, tmp_path / name, cublas, XDG_CACHE_HOME=tmp_path / f"cache-{name}")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()


def test_an_unused_library_costs_nothing(cublas, app):
    link("int main() {}", app, "-Wl,--as-needed", cublas)
    assert needed_by(app) == ["libc.so.6"] and app.stat().st_size < 30_000


def test_the_static_cpp_runtime_stays_static(cublas, app):
    source = f'extern "C" {{ {CALLER} }} int main() {{ return work(); }}'
    link(source, app, cublas, "-static-libstdc++", "-static-libgcc", compiler=["g++", "-xc++"])
    assert not [name for name in needed_by(app) if "stdc++" in name or "gcc" in name]
    assert_switched(app, cublas)


@pytest.mark.parametrize("flag", ["-static", "-r"])
def test_a_result_that_cannot_open_libraries_is_left_alone(flag, cuda_root, app):
    link("int main() { return cudaFree(0); }", app, flag, f"-L{cuda_root}/lib64", "-lcudart_static")
    assert "softcu" not in run("nm", app).stdout


def test_a_value_is_not_taken_for_an_input(cublas, tmp_path):
    library = tmp_path / "libown.so"
    link(CALLER, library, "-shared", "-fPIC", "-Xlinker", "-soname", "-Xlinker", cublas, cublas)
    assert f"soname: [{cublas}]" in run("readelf", "-d", library).stdout
    assert_free_of_cuda(library)


@pytest.mark.parametrize("fault", ["-Wl,--no-such-option", "-lnowhere", "-Dmain=other"])
def test_a_link_that_fails_reads_as_it_always_did(fault, cublas, app):
    (app.parent / "main.c").write_text(PROGRAM)
    run("gcc", "-c", "main.c", *[fault] * fault.startswith("-D"), cwd=app.parent)
    command = ["gcc", "main.o", cublas, fault, "-o", app]
    plain = run(*command, code=1, cwd=app.parent)
    switched = build(*command, code=1, cwd=app.parent)
    # GCC names the linker in its last line.
    assert switched.stderr.splitlines()[:-1] == plain.stderr.splitlines()[:-1]
    assert not app.exists()


def test_a_link_that_fails_only_with_softcu_is_made_without(tmp_path, app):
    cublas = fake_cublas(tmp_path / "lib")
    said = link(PROGRAM + "int cublasCreate_v2() {}", app, cublas)
    assert "still needs libcublas.so.13 to start: the link failed with softcu in it" in said
    run(app, code=PRESENT, LD_LIBRARY_PATH=cublas.parent)


@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_a_library_that_counts_on_the_program_for_cuda_still_gets_it(linker, cublas, app):
    other = fake_library(app.parent / "libother.so", CALLER)
    said = link(MAIN, app, LLD, f"-fuse-ld={linker}", other, "-Wl,--no-as-needed", cublas)
    assert "libother.so calls cublasGetProperty without linking to it" in said
    run(app, code=PRESENT, LD_LIBRARY_PATH=f"{app.parent}:{cublas.parent}")


def test_cuda_that_another_library_brings_is_reported(cublas, app):
    other = fake_library(app.parent / "libother.so", CALLER, cublas)
    said = link(MAIN + CALLER.replace("work", "own"), app, other, cublas)
    assert "app: still needs libcublas.so.13 to start, through libother.so" in said
    run(app, code=PRESENT, LD_LIBRARY_PATH=f"{app.parent}:{cublas.parent}")


def test_cuda_behind_a_linker_script_is_reported(cublas, app):
    (app.parent / "libscript.so").write_text(f'INPUT("{cublas}")')
    said = link(PROGRAM, app, app.parent / "libscript.so")
    assert "still needs libcublas.so.13 to start: softcu did not find it among" in said


@pytest.mark.parametrize(
    ("soname", "reason"),
    [
        ("libnvblas.so.13", "being loaded before"),
        ("libcudart.so.99", "no table for its CUDA major"),
    ],
)
def test_libraries_that_must_stay(soname, reason, app):
    library = linkable(app.parent / soname, "int work() { return 0; }")
    said = link(MAIN, app, library)
    assert f"still needs {soname} to start" in said and reason in said


def test_the_builds_own_output_and_exit_code_come_through():
    result = build("sh", "-c", "cat; echo err >&2; exit 9", stdin="in\n", code=9)
    assert (result.stdout, result.stderr) == ("in\n", "err\n")
    assert "softcu saw no link" in build("true").stderr
    assert "cannot run no-such-build: No such file" in build("no-such-build", code=1).stderr
    assert "GNU ld" in build("gcc", "-Wl,--version").stdout


@pytest.mark.parametrize(
    "words", [[], ["--library", "a/b", "true"], ["--cuda-major", "12", "true"]]
)
def test_wrong_usage(words):
    assert "softcu build" in run(SOFTCU, "build", *words, code=2).stderr


def test_a_linker_that_is_not_installed(tmp_path, app):
    for name in "gcc", "as":
        (tmp_path / name).symlink_to(shutil.which(name))
    said = link("int main() {}", app, "-fuse-ld=mold", code=1, PATH=tmp_path)
    assert "cannot run the linker ld.mold: it is not on PATH" in said


def test_a_request_to_terminate_reaches_the_build(tmp_path):
    script = "trap 'exit 5' TERM; touch ready; while :; do sleep 0.05; done"
    with subprocess.Popen([SOFTCU, "build", "sh", "-c", script], cwd=tmp_path) as process:
        deadline = time.monotonic() + 60
        while not (tmp_path / "ready").exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 5


def test_a_build_inside_a_build_by_another_installation(cublas, app):
    other = shutil.copytree(PREFIX, app.parent / "other prefix", copy_function=os.link)
    link(PROGRAM, app, cublas, compiler=[other / "bin/softcu", "build", "gcc", "-xc"])
    assert_switched(app, cublas)


def test_many_outputs_share_a_line(cublas, tmp_path):
    (tmp_path / "main.c").write_text(PROGRAM)
    rules = 'all: a b c d probe\n\trm probe\na b c d probe: main.o\n\tgcc $< "$(LIBRARY)" -o $@\n'
    (tmp_path / "Makefile").write_text(rules)
    said = build("make", "-sj4", cwd=tmp_path, LIBRARY=cublas).stderr
    assert said == "softcu: switched a, b, c and 1 more: cublas\n"
    run(tmp_path / "d", code=ABSENT, SOFTCU_DISABLE=1)
