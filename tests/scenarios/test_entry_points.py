"""Calls every entry point: with its library absent, and with a library of each other major."""

import sys

import pytest
from api_tables import rows, typed_apis
from harness import BUILD, ROOT, place_for_fake, run
from version_matrix import functions_in, routes

APIS = typed_apis()
# These are served by softcu itself, with handles that a blank argument is not.
REGISTRATION = ("__cudaRegister", "__cudaUnregister", "__cudaInitModule")


def statuses(api):
    values = {row[1]: int(row[4]) for row in rows(api.table, "STATUS")}
    absent, unsupported = rows(api.overlay, "LIBRARY")[0][2:]
    return values[absent], values[unsupported]


def call_everything(api, major, **variables):
    output = run(BUILD / f"bin/call_everything_{major}", api.name, **variables).stdout
    return {name: words for name, *words in map(str.split, output.splitlines())}


def result_types(api, major):
    return {row[0]: row[3][1:].partition(",")[0] for row in functions_in(api, major)}


@pytest.mark.parametrize("major", [12, 13])
@pytest.mark.parametrize("api", APIS, ids=lambda api: api.name)
def test_absent_library_gives_its_own_error(api, major):
    absent, _ = statuses(api)
    special = {
        "cuGetErrorName": 0,
        "cuGetErrorString": 0,
        "cuptiGetResultString": 0,
        "cuptiGetErrorMessage": 0,
        "cudaDriverGetVersion": 0,
        "__cudaPushCallConfiguration": absent,
        **dict.fromkeys(["cuFileRead", "cuFileWrite", "cuFileReadv", "cuFileWritev"], -absent),
    }
    results = call_everything(api, major, SOFTCU_DISABLE=1)
    types = result_types(api, major)
    assert set(results) == set(types)
    for name, kind in types.items():
        if kind == "text":
            assert results[name] == ["text"], name
        elif kind.startswith("status") or results[name]:
            expected = special.get(name, absent if kind.startswith("status") else 0)
            assert results[name] == [str(expected)], name


def tracing_library(api, major, folder):
    """Exports each symbol of a major; a call prints the symbol's name, and returns zero."""
    library, variables = place_for_fake(api, major, folder)
    source = "int printf(const char*, ...);\n" + "".join(
        f'long {name}() {{ static char pad[64]; printf(" >{name}", pad, 1, 2, 3, 4); return 0; }}\n'
        for name in result_types(api, major)
        if name not in ("cudaGetLastError", "cudaPeekAtLastError")
    )
    source += "".join(
        f"int {n}() {{ return 0; }}\n" for n in ("cudaGetLastError", "cudaPeekAtLastError")
    )
    (folder / "fake.c").write_text(source)
    run("gcc", "-w", "-shared", "-fPIC", folder / "fake.c", "-o", library)
    if api.name == "nvrtc":
        library.with_name(f"libnvrtc-builtins.so.{major}.0").write_bytes(library.read_bytes())
    return variables


@pytest.mark.parametrize(
    ("api", "built_for", "found"),
    [
        (api, built_for, found)
        for api in APIS
        for built_for in (12, 13)
        for found in api.majors
        if api.crosses_majors or (found == built_for and not api.comes_with_driver)
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_no_symbol_reaches_a_function_with_another_abi(api, built_for, found, tmp_path):
    _, unsupported = statuses(api)
    variables = tracing_library(api, found, tmp_path)
    results = call_everything(api, built_for, SOFTCU_CUDA_MAJOR=found, **variables)
    types = result_types(api, built_for)
    for name, (route, detail) in routes(api, built_for, found).items():
        if name.startswith(REGISTRATION) or name in ("cudaGetLastError", "cudaPeekAtLastError"):
            continue
        reached = [word[1:] for word in results[name] if word.startswith(">")]
        if route == "refused":
            assert not reached, name
            assert not types[name].startswith("status") or results[name] == [str(unsupported)], name
        elif route == "adapted":
            assert reached, name
        else:
            assert reached == [detail or name], name


@pytest.mark.parametrize(("built_for", "found"), [(12, 13), (13, 12)])
def test_every_symbol_that_changed_is_bridged(built_for, found):
    """A new table that brings a new change fails here, until someone adapts it or lists it."""
    # Only cuFFT of CUDA 12.2 declared this prototype, and it lacks the callback's name.
    known_refusals = {"cufftXtSetJITCallback"} if built_for == 12 else set()
    refused = {
        name
        for api in APIS
        if api.crosses_majors
        for name, (route, reason) in routes(api, built_for, found).items()
        if route == "refused" and reason
    }
    assert refused == known_refusals


def test_the_documented_table_is_current():
    generated = run(sys.executable, ROOT / "tools/version_matrix.py").stdout
    assert generated == (ROOT / "docs/versions-table.md").read_text()
