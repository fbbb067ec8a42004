import json
import os
import pty
import subprocess

import pytest
from harness import BUILD, FAKES, ROOT, SOFTCU, run

KERNEL = '// é\n#define TWICE(x) \\\n  (2 * (x))\nextern "C" __global__ void k(int* p) { *p = TWICE(*p); }\n'
AWKWARD = 'it\'s a "$(touch pwned)" `x` ü\n\x1b[2J\udcff'


@pytest.fixture
def softcu(wheels, tmp_path):
    """Runs the command in an empty folder, with CUDA 12.9's real wheels and no driver."""

    def command(*arguments, **options):
        defaults = {
            "PYTHONPATH": wheels("12.9"),
            "SOFTCU_CUDA_PATH": "/no/driver",
            "XDG_CACHE_HOME": tmp_path / "cache",
        }
        return run(SOFTCU, *arguments, cwd=tmp_path, **defaults | options)

    (tmp_path / "k.cu").write_text(KERNEL)
    return command


@pytest.fixture
def awkward_runtime(tmp_path):
    folder = tmp_path / AWKWARD
    folder.mkdir()
    (folder / "libcudart.so.12").symlink_to(FAKES / "12.0/libcudart.so.12")
    return folder


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "no command"),
        (["frobnicate"], "unknown command"),
        (["find"], "needs a NAME"),
        (["find", "a", "b"], 'unexpected "b"'),
        (["find", "a", "--arch=sm_90"], "unknown option"),
        (["find", "a", "--json=1"], "takes no value"),
        (["find", "a", "--cuda-major"], "needs a value"),
        (["find", "a", "--cuda-major", "12.4"], "such as 12"),
        (["list", "--", "x"], 'unexpected "x"'),
        (["run", "--"], "no program"),
        (["compile"], "needs a FILE.cu"),
        (["fix", "--list", "speech"], "takes no package"),
        (["fix", "--list", "--undo"], "cannot be used together"),
        (["help", "frobnicate"], "unknown command"),
        (["help", "find", "run"], 'unexpected "run"'),
    ],
)
def test_wrong_usage(softcu, arguments, message):
    result = softcu(*arguments, code=2)
    cause, _, usage, *_, pointer = result.stderr.splitlines()
    assert message in cause
    assert usage.startswith("usage: softcu ")
    assert '--help" for the ' in pointer
    assert "Options:" not in result.stderr
    assert not result.stdout


def test_version(softcu):
    assert softcu("--version").stdout.startswith("softcu 0.")


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        (["nvrt"], {}, "nearest names are nvrtc"),
        (["x" * 100_000], {}, "no component is named"),
        (["ptxas", "--headers"], {}, "has no headers"),
        (["nvrtc", "--min-version", "new"], {}, "is no version"),
        (["nvrtc", "--min-version", "99"], {}, "older than 99"),
        (["nvrtc"], {"SOFTCU_CUDA_MAJOR": "twelve"}, "SOFTCU_CUDA_MAJOR"),
        (["nvrtc"], {"SOFTCU_DISABLE": "yes"}, "SOFTCU_DISABLE"),
        (["libnvrtc.so.11.2"], {}, "not 11"),
    ],
)
def test_a_failure_is_short_and_names_its_cause(softcu, arguments, variables, message):
    result = softcu("find", "--json", *arguments, code=1, **variables)
    assert message in result.stderr
    assert result.stderr.startswith("error: ")
    assert len(result.stderr) < 500
    assert json.loads(result.stdout)["error"]["cause"]


def test_a_switch_that_is_off_does_nothing(softcu):
    assert softcu("find", "NVRTC", SOFTCU_DISABLE="0", SOFTCU_DEBUG="off").stderr == ""


def test_explain_and_list_show_what_was_passed_over(softcu, wheels, tmp_path):
    (tmp_path / "bad").mkdir()
    (tmp_path / "bad/libnvrtc.so.12").touch()
    report = json.loads(softcu("explain", "nvrtc", "--json", SOFTCU_PATH=tmp_path / "bad").stdout)
    assert [each["taken"] for each in report["candidates"][:2]] == [False, True]
    assert "is an empty file" in report["candidates"][0]["verdict"]
    assert [each["name"] for each in report["loaded_with"]] == ["nvrtc-builtins"]
    assert "is an empty file" in softcu("explain", "nvrtc", SOFTCU_PATH=tmp_path / "bad").stdout
    assert "fix:" in softcu("explain", "cutensornet", "--min-version=999", code=1).stdout

    listing = json.loads(softcu("list", "--json", SOFTCU_PATH=tmp_path / "bad").stdout)
    bad, good = listing["installations"][:2]
    assert bad["components"][0]["problem"] == "is an empty file"
    assert good["root"] == os.path.realpath(wheels("12.9"))
    assert {"cudart", "libdevice", "ptxas"} <= {each["name"] for each in good["components"]}
    assert "found no part" in softcu("list", SOFTCU_DISABLE=1).stdout


def test_awkward_paths_stay_text(softcu, awkward_runtime, tmp_path):
    path = str(awkward_runtime / "libcudart.so.12")
    assert softcu("find", "cudart", SOFTCU_PATH=awkward_runtime).stdout == path + "\n"
    assert (
        json.loads(softcu("find", "cudart", "--json", SOFTCU_PATH=awkward_runtime).stdout)["path"]
        == path
    )
    for command in (["explain", "cudart"], ["list"]):
        result = softcu(*command, SOFTCU_PATH=awkward_runtime, SOFTCU_DEBUG=1)
        assert "\x1b" not in result.stdout + result.stderr

    reader, terminal = pty.openpty()
    variables = {"SOFTCU_CUDART_PATH": path, "SOFTCU_CUDA_PATH": "/no/driver"}
    subprocess.run(
        [SOFTCU, "find", "cudart"], stdout=terminal, env=variables, check=True, timeout=60
    )
    assert b"\\x1b[2J\\xff" in os.read(reader, 4096)

    script = softcu("env", LD_LIBRARY_PATH=awkward_runtime, PYTHONPATH="").stdout
    value = run("sh", "-c", script + 'printf %s "$LD_LIBRARY_PATH"', cwd=tmp_path).stdout
    links, _, rest = value.partition(":")
    assert rest == str(awkward_runtime)
    assert os.readlink(f"{links}/libcudart.so.12") == path
    assert not (tmp_path / "pwned").exists()
    assert softcu("env", LD_LIBRARY_PATH=value, PYTHONPATH="").stdout == script


def test_finding_writes_nothing_and_starts_nothing(wheels, tmp_path):
    log = tmp_path / "log"
    run("strace", "-f", "-o", log, SOFTCU, "find", "nvrtc", PYTHONPATH=wheels("12.9"))
    trace = log.read_text()
    assert "libnvrtc.so.12" in trace
    assert trace.count("execve(") == 1
    assert not [
        word for word in ("O_WRONLY", "O_RDWR", "O_CREAT", "clone", "mkdir") if word in trace
    ]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("k.cu", b"\xef\xbb\xbf" + KERNEL.encode()),
        ("k.cu", KERNEL.replace("\n", "\r\n").encode()),
        ("k.cu", KERNEL.replace("\n", "\r").encode()),
        ("k.cu", KERNEL.replace("\n", "\r\n").encode("utf-16")),
        ("k.cu", KERNEL.encode("latin-1")),
        ("k.cu", KERNEL.rstrip().encode()),
        ("my folder/my kernel (1) ü.cu", KERNEL.encode()),
    ],
)
def test_source_compiles_however_it_was_saved(softcu, tmp_path, name, saved):
    clean = softcu("compile", "k.cu").stdout
    assert ".entry k(" in clean
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(saved)
    assert softcu("compile", name).stdout == clean


def test_the_outputs_name_picks_the_format(softcu, tmp_path):
    for arch, name, start in [
        ("sm_90", "k.ptx", b"//"),
        ("compute_90", "k.cubin", b"\x7fELF"),
        ("sm_90a", "k.out", b"\x7fELF"),
        ("compute_90", "k.out", b"//"),
    ]:
        softcu("compile", "k.cu", "--arch", arch, "-o", name)
        assert (tmp_path / name).read_bytes().startswith(start)
    assert ".target sm_86" in softcu("compile", "k.cu", "--arch=sm_86").stdout


def test_headers_beside_the_source_and_flags(softcu, tmp_path):
    for folder, text in [("src/own.h", "#define A 1"), ("inc/other.h", "#define B 20")]:
        (tmp_path / folder).parent.mkdir()
        (tmp_path / folder).write_text(text)
    source = (
        '#include "own.h"\n#include <other.h>\n__global__ void k(int* p) { *p = A + B + C + D; }'
    )
    (tmp_path / "src/k.cu").write_text(source)
    for name in "own.h", "other.h":
        (tmp_path / name).write_text("#error the working directory is not on the include path")
    assert "4321" in softcu("compile", "src/k.cu", "-I", "inc", "-DC=300", "--", "-DD=4000").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["broken.cu"], 'broken.cu(2): error: identifier "oops" is undefined'),
        (["missing.cu"], "cannot read missing.cu"),
        (["."], "Is a directory"),
        (["binary.cu"], "is not text"),
        (["k.cu", "--arch=sm_5"], "is one of 50, "),
        (["k.cu", "--arch=90"], "sm_N or compute_N"),
        (["k.cu", "-o", "k.cubin"], "name the architecture"),
        (["k.cu", "-o", "./k.cu"], "would overwrite the source"),
        (["k.cu", "-o", "nowhere/k.ptx"], "cannot write nowhere/k.ptx"),
        (["k.cu", "-o", "/dev/full"], "No space left"),
    ],
)
def test_a_failed_compile_says_why_and_loses_nothing(softcu, tmp_path, arguments, message):
    (tmp_path / "broken.cu").write_text("\n__global__ void k() { oops; }")
    (tmp_path / "binary.cu").write_bytes(b"int\0x")
    (tmp_path / "old.ptx").write_text("old")
    assert message in softcu("compile", "-o", "old.ptx", *arguments, code=1).stderr
    assert (tmp_path / "old.ptx").read_text() == "old"
    assert (tmp_path / "k.cu").read_text() == KERNEL


def test_an_output_keeps_its_mode_and_a_log_its_lines(softcu, wheels, tmp_path):
    (tmp_path / "k.ptx").touch(0o600)
    softcu("compile", "k.cu", "-o", "k.ptx")
    assert (tmp_path / "k.ptx").stat().st_mode & 0o777 == 0o600
    script = 'echo first >log; "$0" compile k.cu -o /dev/stdout >>log'
    run("sh", "-c", script, SOFTCU, cwd=tmp_path, PYTHONPATH=wheels("12.9"))
    assert (tmp_path / "log").read_text() == "first\n" + (tmp_path / "k.ptx").read_text()


@pytest.mark.parametrize("command", ["compile", "compare"])
def test_an_oversized_input_is_refused_unread(command, tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(3 << 30)
    tracer = ["strace", "-o", "trace", "-e", "trace=read,pread64", "-P", tmp_path / "large"]
    result = run(*tracer, SOFTCU, command, "large", code=None, cwd=tmp_path)
    assert result.returncode != 0 and "larger than" in result.stdout + result.stderr
    assert "read" not in (tmp_path / "trace").read_text()


@pytest.mark.parametrize("arch", [[], ["--arch=compute_80"]])
def test_an_older_driver_gets_cubin(softcu, tmp_path, arch):
    driver = {"SOFTCU_CUDA_PATH": FAKES / "driver"}
    report = json.loads(softcu("compile", "k.cu", *arch, "-o", "out", "--json", **driver).stdout)
    assert report["format"] == "cubin"
    architecture = (tmp_path / "out").read_bytes()[48]  # The low byte of the ELF flags
    assert architecture == 86, "the fake GPU's"
    assert "too old for the PTX" in softcu("compile", "k.cu", *arch, **driver).stderr


@pytest.fixture
def nvrtc_user(wheels, tmp_path):
    """Builds a program that links NVRTC 12 directly, and exits with its minor version."""

    def build(*flags):
        source = (
            "int nvrtcVersion(int*, int*); int main() { int a, b; nvrtcVersion(&a, &b); return b; }"
        )
        library = wheels("12.9") / "nvidia/cuda_nvrtc/lib/libnvrtc.so.12"
        run("gcc", "-xc", "-", "-xnone", library, *flags, "-o", tmp_path / "user", stdin=source)
        return tmp_path / "user"

    return build


def test_run_serves_the_major_that_the_program_needs(softcu, nvrtc_user, wheels):
    program = nvrtc_user()
    run(program, code=127)
    softcu("run", "--", program, code=9)
    softcu("run", program, code=9, PYTHONPATH=f"{wheels('13.0')}:{wheels('12.9')}")
    assert "a bridge to nvrtc 13.0" in softcu("run", program, PYTHONPATH=wheels("13.0")).stderr
    result = softcu("run", "--no-bridges", program, code=127, PYTHONPATH=wheels("13.0"))
    assert "the program needs libnvrtc.so.12" in result.stderr
    assert "nvidia-cuda-nvrtc-cu12" in result.stderr


def test_run_warns_where_an_rpath_wins(softcu, nvrtc_user, wheels, tmp_path):
    (tmp_path / "own").mkdir()
    chosen = {"SOFTCU_NVRTC_PATH": wheels("12.9") / "nvidia/cuda_nvrtc/lib/libnvrtc.so.12"}
    run("cp", *chosen.values(), tmp_path / "own")
    for tags, warns in (("--disable-new-dtags", True), ("--enable-new-dtags", False)):
        program = nvrtc_user(f"-Wl,{tags},-rpath,$ORIGIN/own")
        assert ("RPATH" in softcu("run", "--", program, code=9, **chosen).stderr) == warns
        assert softcu("run", "--", program, code=9).stderr == "", "its own copy is left alone"


def test_run_passes_everything_on(softcu, tmp_path):
    script = 'printf "[%s]" "$@"; exit 7'
    assert (
        softcu("run", "sh", "-c", script, "sh", "a b", "", "--json", code=7).stdout
        == "[a b][][--json]"
    )
    assert "cannot run nothing" in softcu("run", "--", "nothing", code=1).stderr
    assert "XDG_CACHE_HOME" in softcu("env", XDG_CACHE_HOME=tmp_path / "k.cu", code=1).stderr
    assert "XDG_CACHE_HOME" in softcu("env", XDG_CACHE_HOME=tmp_path / "a:b", code=1).stderr
    assert json.loads(softcu("env", "--json", SOFTCU_DISABLE=1).stdout) == {}


def test_a_driver_that_is_cut_short_does_not_kill_the_real_compiler(softcu, tmp_path):
    (tmp_path / "libcuda.so.1").write_bytes((FAKES / "driver/libcuda.so.1").read_bytes()[:9000])
    variables = {"LD_LIBRARY_PATH": tmp_path, "SOFTCU_CUDA_PATH": tmp_path}
    assert "is cut short" in softcu("compile", "k.cu", code=1, **variables).stderr


def test_an_earlier_load_is_not_handed_to_a_request_with_other_bounds(tmp_path):
    for number in (2, 3):
        soname = f"libnccl.so.{number}"
        flags = ["-shared", "-fPIC", f"-Wl,-soname,{soname}", "-o", tmp_path / soname]
        source = r'asm(".text\n.skip 65536"); int ncclGetVersion() { return 0; }'
        run("gcc", "-xc", "-", *flags, stdin=source)
    source = """
        #include <cstdio>
        #include <softcu/softcu.hpp>
        int main(int count, char** names) {
          for (int at = 1; at < count; ++at) {
            const auto library = softcu::load(names[at]);
            std::printf("%s ", library ? library->version.c_str() : "none");
          }
        }"""
    flags = [f"-I{ROOT}/include", f"-L{BUILD}/lib", "-lsoftcu", "-o", tmp_path / "app"]
    run("g++", "-std=c++17", "-xc++", "-", *flags, stdin=source)
    names = ["nccl", "libnccl.so.2", "nccl", "libnccl.so.4", "libnccl.so.2", "libnccl.so.3"]
    variables = {"SOFTCU_NCCL_PATH": tmp_path, "SOFTCU_CUDA_PATH": "/no/driver"}
    assert run(tmp_path / "app", *names, **variables).stdout == "3 2 3 none 2 3 "
