"""Functions and libraries that softcu has no prototypes for."""

import json

import nvidia_wheels
import pytest
from api_tables import all_apis, rows
from building import CALLEES, CALLS, CALLS_OUTPUT, NO_DRIVER, SOFTCU, fake_cublas, link, linkable
from harness import BUILD, assert_free_of_cuda, link_program, needed_by, place_for_fake, run

UNTYPED = [api for api in all_apis() if not api.is_typed]


@pytest.fixture
def app(tmp_path):
    return tmp_path / "app"


def test_every_kind_of_argument_arrives(app):
    library = linkable(app.parent / "lib/libwork.so.3", CALLEES)
    said = link(CALLS, app, library, f"-Wl,-rpath,{library.parent}", options=["--library", "work"])
    assert "softcu: switched app: work\n" in said and "libwork.so.3" not in needed_by(app)
    assert run(app).stdout == CALLS_OUTPUT


def test_without_a_known_status_the_build_warns_and_the_call_ends_the_program(app):
    library = linkable(app.parent / "lib/libwork.so.3", "int work() { return 0; }")
    source = 'int main(int count) { printf("started"); return count > 1 ? work() : 0; }'
    said = link(source, app, library, options=["--library", "libwork.so.3"])
    assert "starts without libwork.so.3, but ends with code 127 if it then calls it" in said
    assert run(app).stdout == "started"
    ended = run(app, "call", code=127)
    assert ended.stdout == "started"
    assert ended.stderr.startswith("softcu: cannot call work in libwork.so.3: ")
    run(app, "call", LD_LIBRARY_PATH=library.parent)
    run(app, "call", code=127, LD_LIBRARY_PATH=library.parent, SOFTCU_DISABLE=1)


def test_a_toolkits_library_is_known_by_its_folder(app):
    (app.parent / "include").mkdir()
    (app.parent / "include/cuda_runtime_api.h").touch()
    library = linkable(app.parent / "lib/libcufuture.so.1", "int work() { return 0; }")
    assert "switched app: cufuture" in link("int main() { work(); }", app, library)
    (app.parent / "conda-meta").mkdir()
    assert "nothing was switched" in link("int main() { work(); }", app, library)


@pytest.mark.parametrize(
    ("soname", "component", "status"),
    [
        ("libcustatevec.so.1", "CUSTATEVEC", 1),
        ("libnvcuvid.so.1", "NVCUVID", 100),
        ("libnvidia-encode.so.1", "NVIDIA_ENCODE", 1),
        ("libcudnn.so.8", "CUDNN", 1001),
        ("libcutensorMg.so.2", "CUTENSORMG", 1),
    ],
)
def test_a_known_library_gives_its_status_and_binds_to_its_soname_alone(
    soname, component, status, app
):
    callees = 'int work() { return -7; } char* ownGetErrorString() { return "real"; }'
    library = linkable(app.parent / "lib" / soname, callees)
    source = (
        'char* ownGetErrorString(); int main() { printf("%d %s", work(), ownGetErrorString()); }'
    )
    assert "warning" not in link(source, app, library)
    assert_free_of_cuda(app)
    assert run(app, SOFTCU_DISABLE=1).stdout.startswith(f"{status} CUDA is switched off")
    variable = f"SOFTCU_{component}_PATH"
    assert run(app, **{variable: library}, **NO_DRIVER).stdout == "-7 real"
    other = linkable(app.parent / "other" / f"{soname[:-1]}7", callees)
    assert run(app, **{variable: other}, **NO_DRIVER).stdout.startswith(f"{status} ")
    report = json.loads(run(SOFTCU, "doctor", "--no-probes", "--json", app, code=None).stdout)
    assert soname in [need["soname"] for need in report["subject"]["needs"]]


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld", "mold"])
def test_a_function_newer_than_the_table_never_crosses_majors(linker, app):
    newest = "int cublasNewest() { return -7; } int cublasWeak() { return -8; }"
    own, other = (fake_cublas(app.parent / str(major), major, newest) for major in (13, 12))
    source = """int cublasWeak() __attribute__((weak));
    int main() { int value; printf("%d %d", cublasGetProperty(0, &value), cublasWeak()); }"""
    flags = ["-B/usr/lib/llvm-14/bin", f"-fuse-ld={linker}", "-Wl,--as-needed,--gc-sections"]
    link(source, app, *flags, own)
    assert_free_of_cuda(app)
    assert run(app, SOFTCU_CUBLAS_PATH=own, **NO_DRIVER).stdout == "0 -8"
    assert run(app, SOFTCU_CUBLAS_PATH=other, **NO_DRIVER).stdout == "0 15"
    assert run(app, SOFTCU_DISABLE=1).stdout == "1 1"


@pytest.mark.parametrize(
    ("use", "symbol"), [("api::work()", "_ZN3api4workEv"), ("counter", "counter")]
)
def test_cpp_symbols_and_variables_keep_their_library(use, symbol, app):
    callees = "int counter = 5; int plain() { return 1; } int _ZN3api4workEv() { return 5; }"
    library = linkable(app.parent / "lib/libnvinfer.so.10", callees)
    source = f"""namespace api {{ int work(); }} extern int counter; extern "C" int plain();
    int main() {{ return {use} + plain(); }}"""
    said = link(source, app, library, compiler=["g++", "-xc++"])
    assert (
        f"libnvinfer.so.10 to start: no stand-in is safe for its C++ symbols and variables ({symbol})"
        in said
    )
    assert "switched" not in said
    run(app, code=6, LD_LIBRARY_PATH=library.parent)


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld", "mold"])
def test_a_shared_library_keeps_what_it_needs_and_no_more(linker, app):
    library = linkable(app.parent / "libcustatevec.so.1", "int counter = 5; int work() {}")
    flags = ["-shared", "-fPIC", "-B/usr/lib/llvm-14/bin", f"-fuse-ld={linker}", "-Wl,--as-needed"]
    link("int own() { return work(); }", app, *flags, library)
    assert_free_of_cuda(app)
    said = link("extern int counter; int own() { return work() + counter; }", app, *flags, library)
    assert (
        library.name in needed_by(app) and "no stand-in is safe for" in said and "counter" in said
    )


def test_a_programs_own_definition_wins(app):
    library = linkable(app.parent / "libcustatevec.so.1", "int work() { return 1; } int more() {}")
    link("int work() { return 5; } int main() { more(); return work(); }", app, library)
    assert_free_of_cuda(app)
    run(app, code=5)


def test_first_calls_from_many_threads(app):
    library = linkable(app.parent / "lib/libwork.so.3", "long work(long n) { return n + 1; }")
    source = """#include <pthread.h>
    long work(long); pthread_barrier_t start;
    void* call(void* n) { pthread_barrier_wait(&start); return (void*)work((long)n); }
    int main() {
      pthread_t threads[16]; void* result; int wrong = 0;
      pthread_barrier_init(&start, 0, 16);
      for (long n = 0; n < 16; ++n) pthread_create(threads + n, 0, call, (void*)n);
      for (long n = 0; n < 16; ++n) pthread_join(threads[n], &result), wrong += (long)result != n + 1;
      return wrong;
    }"""
    link(source, app, library, options=["--library", "work"])
    for _ in range(20):
        run(app, LD_LIBRARY_PATH=library.parent)


@pytest.mark.parametrize("major", [12, 13])
@pytest.mark.parametrize("api", UNTYPED, ids=lambda api: api.name)
def test_each_function_of_an_untyped_table(api, major, app):
    jumps = {
        name: failure
        for name, first, last, failure in rows(api.table, "JUMP")
        if int(first) // 1000 <= major and (last == "LATEST" or major <= int(last) // 1000)
    }
    numbered = "".join(
        f".globl {name}; {name}: mov ${at}, %eax; ret;" for at, name in enumerate(jumps)
    )
    library, variables = place_for_fake(api, major, app.parent)
    linkable(library, f'asm("{numbered}");')
    source = f"""long {", ".join(f"{name}()" for name in jumps)}, (*all[])() = {{{", ".join(jumps)}}};
    int main() {{ for (int at = 0; at < {len(jumps)}; ++at) printf("%ld ", all[at]()); }}"""
    link_program(source, app, f"link{major}_{api.name}")
    assert run(app, **variables).stdout.split() == [str(at) for at in range(len(jumps))]
    values = {row[1]: int(row[4]) for row in rows(api.table, "STATUS")}
    expected = {"status": values[rows(api.overlay, "LIBRARY")[0][2]], "zero": 0}
    results = map(int, run(app, SOFTCU_DISABLE=1).stdout.split())
    for (name, failure), result in zip(jumps.items(), results, strict=True):
        assert result == expected[failure] if failure in expected else result > 4096, name


@pytest.mark.parametrize(
    ("name", "function"), [("nppif", "nppiFilterBox_8u_C1R_Ctx"), ("cupti", "cuptiFinalize")]
)
def test_some_libraries_never_cross_majors(name, function, app):
    link_program(f"int main() {{ return {function}() == 7; }}", app, f"link13_{name}")
    for major, code in (13, 1), (12, 0):
        library = linkable(
            app.parent / f"{major}/lib{name}.so.{major}", f"int {function}() {{ return 7; }}"
        )
        run(app, code=code, **{f"SOFTCU_{name.upper()}_PATH": library}, **NO_DRIVER)
    assert f"lib{name}.so.12".encode() not in app.read_bytes()


@pytest.mark.large
@pytest.mark.parametrize(
    ("name", "release", "part", "version", "expected"),
    [
        ("nppc", "13.0", "npp", "int* nppGetLibVersion(); n = *nppGetLibVersion()", 13),
        ("nvjpeg", "13.0", "nvjpeg", "nvjpegGetProperty(0, &n)", 13),
        ("cupti", "13.0", "cuda-cupti", "cuptiGetVersion(&n); n /= 10000", 13),
        ("cutensor", "13.5", "cutensor", "n = cutensorGetVersion() / 10000", 2),
        ("cudss", "13.5", "cudss", "cudssGetProperty(0, &n)", 1),
        ("cusparseLt", "13.5", "cusparselt", "cusparseLtGetProperty(1, &n)", 10),
    ],
)
def test_real_libraries_answer(name, release, part, version, expected, app):
    parts = [part, *["cublas"] * (name in ("cutensor", "cudss"))]
    site = nvidia_wheels.site_packages(f"{'-'.join(parts)}-{release}", release, parts)
    source = f"int main() {{ int n = 0; {version}; return n; }}"
    link_program(source, app, f"link13_{name}", build=BUILD)
    run(app, code=expected, PYTHONPATH=site, **NO_DRIVER)
    run(app, code=0, SOFTCU_DISABLE=1)
    said = link(source, app, next(site.rglob(f"lib{name}.so.*")))
    assert said == f"softcu: switched app: {name}\n"
    run(app, code=expected, PYTHONPATH=site, **NO_DRIVER)
