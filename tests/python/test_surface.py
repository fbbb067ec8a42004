"""What the releases so far have promised to Python. Names may be added here; none may change or go.

test_parity.py holds the names of softcu.pathfinder and softcu.bindings to those of their models.
"""

import inspect
import pkgutil

import pytest
import softcu
from support import MODULES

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
