"""`softcu fix` and softcu.prepare, in a new virtual environment with small made-up packages."""

import json
import os
import pty
import re
import shutil
import subprocess
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import softcu
from environments import Environment
from support import ROOT, environment, execute, wheels

# It opens NVRTC 12 by name at its first use, as ctranslate2 does cuBLAS.
OPENS = """
void *dlopen(const char*, int), *dlsym(void*, const char*);
int version(void) {
    int major = 0, minor;
    void* library = dlopen("libnvrtc.so.12", 2);
    if (library) ((int (*)(int*, int*))dlsym(library, "nvrtcVersion"))(&major, &minor);
    return major;
}"""
LINKS = "int version(void) { int major = 0, minor; nvrtcVersion(&major, &minor); return major; }"
NVRTC_12 = "nvidia/cuda_nvrtc/lib/libnvrtc.so.12"
FORMAT_1 = ROOT / "tests/fixtures/fix-format-1"
SHOW_MAPS = "import pathlib; print(pathlib.Path('/proc/self/maps').read_text())"


class MadeUp(Environment):
    def __init__(self, folder):
        super().__init__(folder, SOFTCU_CUDA_PATH="/no/driver")
        self.install_cuda(13)

    def install_cuda(self, major):
        (self.site / "nvidia").unlink(missing_ok=True)
        (self.site / "nvidia").symlink_to(wheels(major) / "nvidia")

    def install(self, name, source=OPENS, *flags):
        package = self.site / name.replace(".", "/")
        package.mkdir(parents=True, exist_ok=True)
        (package / "ops.c").write_text(source)
        build = "cc", "-w", "-std=gnu99", "-shared", "-fPIC", "ops.c", *flags, "-o", "ops.so"
        execute(*build, cwd=package)
        loading = "import ctypes; version = ctypes.CDLL(__path__[0] + '/ops.so').version"
        (package / "__init__.py").write_text(loading)
        return package

    def version(self, name="speech"):
        return int(self.run(f"import {name}; print({name}.version())"))


@pytest.fixture
def env(tmp_path):
    made_up = MadeUp(tmp_path / "an environment")
    if made_up.python("-m", "softcu", "find", "libnvrtc.so.12", check=False).returncode == 0:
        pytest.skip("this machine has CUDA 12, which no package would need a bridge to")
    made_up.install("speech")
    return made_up


def test_a_fix_bridges_a_package_and_is_undone_exactly(env):
    before = env.files()
    assert env.version() == 0
    assert "would be fixed" in env.fix("--dry-run").stdout and env.files() == before
    said = env.fix().stdout
    assert "speech is fixed" in said and "is given a bridge to nvrtc 13" in said
    assert env.version() == 13
    fixed = env.files()
    assert fixed.items() >= before.items()
    assert env.fix("speech").stdout == said == env.fix("--list").stdout and env.files() == fixed
    assert env.statuses("--undo", "--dry-run") == {"speech": "undone"} and env.files() == fixed
    assert env.statuses("--undo", "Speech", "other") == {"speech": "undone", "other": "not-needed"}
    assert env.files() == before and env.version() == 0
    assert env.statuses("--undo") == env.statuses("--list") == {}


def test_the_json(env):
    (package,) = json.loads(env.fix("--json").stdout)["packages"]
    (provided,) = package.pop("provided")
    assert package == {
        "name": "speech",
        "status": "fixed",
        "warnings": package["warnings"],
        "error": None,
    }
    assert provided.keys() == {"soname", "path", "bridged", "text"}
    assert (provided["soname"], provided["bridged"]) == ("libnvrtc.so.12", True)
    assert Path(provided["path"]).name == "libnvrtc.so.13"


def test_a_linked_package_and_its_children_are_served(env):
    env.install("vision", LINKS, wheels(12) / NVRTC_12)
    assert "libnvrtc.so.12" in env.python("-c", "import vision", check=False).stderr
    env.fix("vision")
    child = "[sys.executable, '-c', 'import vision; print(vision.version())']"
    assert env.run(f"import subprocess, sys, vision; subprocess.run({child})") == "13"
    assert env.version("speech") == 0


def test_nothing_is_loaded_until_it_is_wanted(env):
    env.fix()
    asking = "import importlib.util; assert importlib.util.find_spec('speech');"
    assert "/softcu/" not in env.run(asking + SHOW_MAPS)
    imported = env.run("import speech;" + SHOW_MAPS)
    assert "bridges/nvrtc-12.so" in imported and "libnvrtc.so" not in imported
    loader = "import speech; print(type(speech.__loader__).__name__, *vars(speech.__loader__))"
    assert env.run(loader) == "SourceFileLoader name path"


def test_a_module_of_the_same_name_elsewhere_is_not_helped(env):
    env.fix()
    (env.folder / "speech.py").write_text("")
    assert "bridges" not in env.run("import speech;" + SHOW_MAPS)


def test_a_package_in_a_namespace(env):
    env.install("company.speech")
    env.fix("company.speech")
    assert env.version("company.speech") == 13


def test_a_fix_follows_upgrades_and_a_move(env, tmp_path):
    env.fix()
    env.install_cuda(12)
    assert env.version() == 12
    env.install_cuda(13)
    env.install("speech", OPENS.replace(".so.12", ".so.13"))
    used = env.run("import speech; speech.version();" + SHOW_MAPS)
    assert "libnvrtc.so.13" in used and "bridges" not in used
    env.install("speech")
    env.folder = env.folder.rename(tmp_path / "moved")
    assert env.version() == 13


def test_a_package_that_is_imported_by_another_name(env):
    (env.site / "speech_gpu-1.0.dist-info").mkdir()
    (env.site / "speech_gpu-1.0.dist-info/RECORD").write_text("speech/ops.so,,\n")
    assert env.statuses() == {"speech-gpu": "fixed"} and env.version() == 13
    env.fix("speech")
    assert env.statuses("--list") == {"speech": "fixed"}
    env.fix()
    assert env.statuses("--undo", "speech") == {"speech-gpu": "undone"}


def test_commands_may_run_at_the_same_time(env):
    names = [f"speech{number}" for number in range(8)]
    for name in names:
        shutil.copytree(env.site / "speech", env.site / name)
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(env.fix, names))
        assert env.statuses("--list") == dict.fromkeys(names, "fixed")
        list(pool.map(lambda name: env.fix("--undo", name), names[1:]))
    assert env.statuses("--list") == {"speech0": "fixed"} and env.version("speech0") == 13


def test_python_starts_silently_without_softcu_and_when_it_is_disabled(env):
    env.fix()
    assert env.run("import speech; print(speech.version())", SOFTCU_DISABLE=1) == "0"
    (env.site / "softcu").unlink()
    assert env.version() == 0


DAMAGE = {
    "half": lambda content: content[: len(content) // 2],
    "empty": lambda content: b"",
    "noise": lambda content: b"\x01{[ (" * 40,
    "gone": None,
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("file", ["softcu-fixes.pth", "fixes.txt", "speech.json", "__init__.py"])
def test_a_damaged_file_is_silent_and_is_mended(env, file, damage):
    before = env.files()
    env.fix()
    path = env.site / ("" if file.endswith(".pth") else "_softcu_fixes") / file
    path.write_bytes(DAMAGE[damage](path.read_bytes())) if DAMAGE[damage] else path.unlink()
    works = env.version() == 13
    assert works or file != "speech.json"
    assert env.statuses("--list", code=int(not works)) == {"speech": "fixed" if works else "failed"}
    env.fix("speech")
    assert env.version() == 13
    env.fix("--undo")
    assert env.files() == before


def test_what_the_first_format_stored_still_works(env):
    """The fixture's needs are of a package elsewhere, so they are read again."""
    shutil.copytree(FORMAT_1, env.site, dirs_exist_ok=True)
    (env.site / "_softcu_fixes/__init__.py.txt").rename(env.site / "_softcu_fixes/__init__.py")
    assert env.version() == 13 and env.statuses("--list") == {"speech": "fixed"}
    env.install("vision")
    env.fix("vision")
    assert env.version() == env.version("vision") == 13


def test_the_first_formats_needs_are_read_whole(env):
    """Once they describe the installed package, they are used as they are, and nothing is lost."""
    stored = (FORMAT_1 / "_softcu_fixes/speech.json").read_text()
    needs = json.loads(stored.replace("/venv/lib/python3.11/site-packages", str(env.site)))
    for stamp in needs["stamps"]:
        os.truncate(stamp["path"], stamp["size"])
        os.utime(stamp["path"], ns=(0, stamp["modified"] * 1000))
    needs["binaries"][0]["uses"][0]["symbols"].append("nvrtcGetPTX")  # Not in the package itself
    read = softcu._native.needs_in(str(env.site), "speech", json.dumps(needs).encode())
    assert json.loads(read.to_json()) == needs


def test_a_new_fix_is_stored_in_the_first_format(env):
    """The hook's text and the comments may change within a format."""

    def shape(value):
        if isinstance(value, dict):
            return {key: shape(each) for key, each in value.items()}
        return [shape(each) for each in value[:1]] if isinstance(value, list) else type(value)

    def contents(site):
        store = site / "_softcu_fixes"
        needs = json.loads((store / "speech.json").read_text())
        return (
            sorted(file.name.removesuffix(".txt") for file in store.glob("*.*")),
            (site / "softcu-fixes.pth").read_text().splitlines()[0],
            (store / "fixes.txt").read_text(),
            (needs["schema"], needs["kind"], needs["binaries"][0]["uses"], shape(needs)),
        )

    env.fix()
    assert contents(env.site) == contents(FORMAT_1)


def test_a_later_format_is_left_as_it_is(env):
    env.fix()
    (env.site / "_softcu_fixes/fixes.txt").write_text("# softcu fixes, format 2\n")
    before = env.files()
    for arguments in ["speech"], ["--undo"], ["--list"]:
        assert "upgrade softcu" in env.fix(*arguments, code=1).stderr
    assert env.files() == before


def test_what_cannot_be_helped_is_refused_with_the_cause(env):
    env.install(
        "unsafe",
        OPENS.replace("int version", "int _Z4takeP14cudaDeviceProp(); int version").replace(
            "return major", "return _Z4takeP14cudaDeviceProp()"
        ),
    )
    damaged = env.install("damaged") / "ops.so"
    damaged.write_bytes(damaged.read_bytes()[:1000])
    before = env.files()
    for name, words in {
        "unsafe": ["cudaDeviceProp", "pip install nvidia-cuda-nvrtc-cu12"],
        "damaged": ["ops.so is cut short", "reinstall damaged"],
        "absent\x1b[2J": ['no Python package is named "absent\\x1b[2J"'],
        "../speech": ["no Python package"],
    }.items():
        result = env.fix(name, code=1)
        assert all(each in result.stderr for each in words), result.stderr
        assert "\x1b" not in result.stdout + result.stderr
    assert env.files() == before
    env.fix("--list", "speech", code=2)
    assert env.statuses("softcu") == {"softcu": "not-needed"}


def test_a_fix_that_would_change_what_another_package_loads_must_be_asked_for(env):
    bundled = env.install("framework", LINKS, wheels(12) / NVRTC_12, "-Wl,-rpath,$ORIGIN/own")
    (bundled / "own").mkdir()
    for file in (wheels(12) / NVRTC_12).parent.glob("libnvrtc*.so.12*"):
        (bundled / "own" / file.name).symlink_to(file)
    assert env.statuses(code=1) == {"framework": "not-needed", "speech": "failed"}
    assert "framework would get the libnvrtc.so.12" in env.fix("speech").stderr
    assert (
        env.run("import framework, speech; print(framework.version(), speech.version())") == "12 12"
    )


def test_a_library_that_only_a_variable_leads_to_is_warned_of(env):
    env.install("old", OPENS.replace("libnvrtc.so.12", "libcufft.so.10"))
    (env.folder / "lib.c").write_text('asm(".text\\n.skip 65536"); int cufftPlan1d() { return 0; }')
    library = env.folder.parent / "libcufft.so.10"
    execute("cc", "-shared", f"-Wl,-soname,{library.name}", env.folder / "lib.c", "-o", library)
    said = env.fix("old", SOFTCU_CUFFT_PATH=library)
    assert "without this shell's variables" in said.stderr and str(library) in said.stdout


def test_a_full_disk_leaves_nothing_half_written(env):
    before = env.files()
    limited = """
        import resource, sys
        from softcu._fix import command
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
        sys.exit(command.main([]))"""
    result = env.python("-B", "-c", textwrap.dedent(limited), check=False)
    assert result.returncode == 1 and "cannot write to" in result.stderr
    assert env.files() == before


def test_a_read_only_environment_is_an_error(env):
    env.site.chmod(0o555)
    before = env.files()
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    for dry_run in [], ["--dry-run"]:
        command = *as_a_user, env.folder / "bin/python", "-m", "softcu", "fix", *dry_run
        result = execute(*command, check=False, cwd=env.folder)
        assert result.returncode == 1 and f"cannot write to {env.site}" in result.stderr
    assert env.files() == before


def test_prepare_helps_this_process_alone(env):
    before = env.files()
    code = """
        import softcu
        (done,) = softcu.prepare("speech")
        import speech
        print(done["soname"], done["bridged"], speech.version(), softcu.prepare("speech"))
        for wrong in "absent", 5:
            try:
                softcu.prepare(wrong)
            except (softcu.Error, TypeError) as error:
                print(type(error).__name__)"""
    assert env.run(code).split() == ["libnvrtc.so.12", "True", "13", "[]", "Error", "TypeError"]
    assert env.files() == before and env.version() == 0


@pytest.mark.parametrize(
    ("words", "code"),
    [("--help", 0), ("speech -h", 0), ("--dry", 2), ("--json=1", 2), ("--list --undo", 2)],
)
def test_help_and_wrong_usage_are_those_of_the_native_command(env, words, code):
    native = execute(env.site / "softcu/bin/softcu", "fix", *words.split(), check=False)
    result = env.fix(*words.split(), code=code)
    assert (result.stdout, result.stderr) == (native.stdout, native.stderr)
    assert "usage: softcu fix" in result.stdout + result.stderr


def test_a_name_after_two_dashes_is_no_flag(env):
    assert env.statuses("--undo", "--", "--list") == {"--list": "not-needed"}


def test_only_the_command_shows_progress_on_a_terminal(env):
    def terminal_after(*arguments):
        delay = "-e", "inject=openat:delay_exit=2000000:when=1", "-P", env.site / "speech/ops.so"
        command = "strace", "--quiet=all", "-o", os.devnull, *delay, env.folder / "bin/python"
        reader, terminal = pty.openpty()
        with open(reader, "rb", 0) as screen, open(terminal, "wb", 0) as writer:
            options = {"env": environment(**env.variables, TERM="xterm"), "cwd": env.folder}
            streams = {"stdout": writer, "stderr": writer}
            subprocess.run([*command, *arguments], check=True, timeout=100, **options, **streams)
            writer.write(b"the end")
            written = b""
            while not written.endswith(b"the end"):
                written += screen.read(4096)
        return written.decode().replace("\r\n", "\n")

    *_, step, erasure, rest = terminal_after("-m", "softcu", "fix", "--dry-run").split("\r")
    assert re.match(r"\[\d+ s\] \w", step) and erasure == " " * len(step)
    assert rest.startswith("speech would be fixed")
    assert "\r" not in terminal_after("-m", "softcu", "fix", "--dry-run", "--json")
    calls = "import softcu; softcu.{}('speech')"
    for function in "prepare", "doctor":
        assert terminal_after("-c", calls.format(function)) == "the end"
