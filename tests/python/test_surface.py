"""What the releases so far have promised to Python. Names may be added here; none may change or go.

test_parity.py holds the names of softcu.pathfinder and softcu.bindings to those of their models.
"""

import inspect
import json
import pkgutil

import pytest
import softcu
from environments import Environment
from support import MODULES, execute, wheels

QUERY = "name, *, cuda_major=0, min_version=''"
SIGNATURES = {
    "find": f"({QUERY}, headers=False)",
    "explain": f"({QUERY}, headers=False)",
    "load": f"({QUERY})",
    "doctor": "(subject='', *, probes=True, timeout=30, redact=False)",
    "alias_cuda": "()",
    "features": "()",
    "prepare": "(package)",
    "Error": "(cause, fix='')",
    "jit.compile": "(source, *, name='kernel.cu', arch='', format=None, flags=(), cuda_major=0)",
    "callback.enqueue": "(stream, function, /, *arguments)",
    "callback.Future": "()",
    "cufile_driver.driver_open": "()",
    "cufile_driver.driver_close": "()",
    "cufile_driver.initialize": "()",
    "cufile_driver.libcufile_version": "()",
    "cufile_driver.get": "(config_name)",
    "cufile_driver.set": "(*config)",
    "cufile_driver.ConfigContextManager": "(config)",
}
ATTRIBUTES = {
    "": "__version__ pathfinder bindings",
    "bindings": "__version__",
    "Component": "name path version cuda_major source warnings __fspath__",
    "Library": "name path handle symbol",
    "jit.Output": "code format log compiler warnings",
    "cufile_driver.properties": """is_gds_available major_version minor_version allow_compat_mode
        per_buffer_cache_size poll_mode poll_thresh_size max_direct_io_size max_device_cache_size
        max_pinned_memory_size""",
}


def named(path):
    return eval(f"softcu.{path}".rstrip("."))


@pytest.mark.parametrize("path", SIGNATURES)
def test_signature(path):
    parameters = inspect.signature(named(path)).parameters.values()
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    assert str(bare) == SIGNATURES[path]


@pytest.mark.parametrize("path", ATTRIBUTES)
def test_attributes(path):
    owner = named(path)
    known = {*dir(owner), *getattr(owner, "__annotations__", ())}
    assert [n for n in ATTRIBUTES[path].split() if n not in known and not hasattr(owner, n)] == []


def test_nothing_is_public_by_accident():
    def public(package):
        return {each.name for each in pkgutil.iter_modules(package.__path__) if each.name[0] != "_"}

    assert public(softcu) == {"bindings", "callback", "cufile_driver", "jit", "pathfinder"}
    assert public(softcu.bindings) == {*MODULES, *(f"cy{name}" for name in MODULES), "utils"}
    exported = {
        f"{module}.{name}".lstrip(".")
        for module in ("", "jit", "callback", "cufile_driver")
        for name in named(module).__all__
    }
    assert {name for name in dir(softcu) if name[0] != "_"} == {*softcu.__all__, *public(softcu)}
    assert exported <= {*SIGNATURES, *ATTRIBUTES}


@pytest.fixture
def env(tmp_path):
    """Its package opens NVRTC by name. The variable makes softcu provide that on any machine."""
    nvrtc = wheels(13) / "nvidia/cu13/lib/libnvrtc.so.13"
    variables = {"SOFTCU_CUDA_PATH": "/no/driver", "SOFTCU_NVRTC_PATH": nvrtc}
    environment = Environment(tmp_path / "env", **variables)
    package = environment.site / "speech"
    package.mkdir()
    (package / "__init__.py").touch()
    source = 'void* dlopen(const char*, int); void* f(void) { return dlopen("libnvrtc.so.13", 2); }'
    (package / "ops.c").write_text(source)
    execute("cc", "-shared", "-fPIC", "ops.c", "-o", "ops.so", cwd=package)
    return environment


PROVIDED = {"soname", "path", "bridged", "text"}


def test_the_fields_of_prepare(env):
    assert set(env.run("import softcu; print(*softcu.prepare('speech')[0])").split()) >= PROVIDED


def test_the_flags_and_the_json_of_fix(env):
    report = json.loads(env.fix("speech", "absent", "--json", code=1).stdout)
    fixed, failed = report["packages"]
    assert report.keys() >= {"packages", "warnings"}
    assert fixed.keys() >= {"name", "status", "provided", "warnings", "error"}
    assert fixed["provided"][0].keys() >= PROVIDED
    assert failed["error"].keys() >= {"cause", "fix"}
    assert (fixed["status"], failed["status"]) == ("fixed", "failed")
    assert env.statuses("--list") == {"speech": "fixed"}
    undoing = env.statuses("--undo", "--dry-run", "speech", "other")
    assert undoing == {"speech": "undone", "other": "not-needed"}


def test_what_stored_hooks_call():
    from softcu._fix import on_import

    assert list(inspect.signature(on_import).parameters)[:3] == ["package", "needs_file", "folder"]
