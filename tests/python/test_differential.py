"""Gives softcu and cuda.bindings the same arguments, made from the tables, over a recording library.

`SOFTCU_TEST_SEED` picks other values. tests/python/differential has the parts.
"""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from differential.known import KNOWN, row_for
from support import HERE, MODULES, ROOT, execute, needs_newest_peer

pytestmark = needs_newest_peer

SEED = os.environ.get("SOFTCU_TEST_SEED")
LEAST_CASES = {"driver": 15000, "runtime": 9000, "nvml": 12000, "cufile": 1500}


def compare(module, folder, *names, path=()):
    """The number of cases, the functions for which no arguments were found, and the differences."""
    command = sys.executable, "-B", HERE / "differential", module, SEED or 1, folder, *names
    result = execute(*command, path=[*path, ROOT / "tools"])
    # ctypes only prints an exception in the recorder, after which any two calls would look alike.
    assert "Traceback" not in result.stderr, result.stderr[:2000]
    cases, unreached, lines = 0, [], []
    for name, count, differences in map(json.loads, result.stdout.splitlines()):
        cases += count
        for argument, form, kind, detail in differences:
            if kind == "never accepted":
                unreached.append(name)
            else:
                lines.append(f"{module}.{name}({argument}) | {form} | {kind} | {detail}")
    return cases, unreached, lines


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folders = [tmp_path_factory.mktemp(module) for module in MODULES]
    with ThreadPoolExecutor(2) as pool:
        return dict(zip(MODULES, pool.map(compare, MODULES, folders), strict=True))


@pytest.mark.parametrize("module", MODULES)
def test_every_difference_is_known(results, module):
    cases, unreached, lines = results[module]
    print(module, cases, "cases; never accepted by cuda.bindings:", unreached)
    assert cases >= LEAST_CASES.get(module, 200) and len(unreached) <= 10
    assert [line for line in lines if row_for(line) is None] == []


def test_every_known_difference_is_in_the_manual():
    manual = (ROOT / "docs" / "python-compatibility.md").read_text()
    assert [row for row in KNOWN if f"\n| {row}" not in manual] == []


@pytest.mark.skipif(SEED is not None, reason="another seed may miss a rare difference")
def test_every_known_difference_still_exists(results):
    assert {row_for(line) for *_, lines in results.values() for line in lines} >= set(KNOWN)


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        ("lambda program: real(int(program) + 512)", "reached_c"),
        ("lambda program: (real(program)[0], 0)", "result"),
        ("lambda program: real(program.__index__())", "softcu refuses"),
        ("lambda program: os.abort()", "softcu crashes"),
    ],
)
def test_a_planted_fault_is_found(fault, kind, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os\nfrom softcu.bindings import nvrtc\nreal = nvrtc.nvrtcGetPTXSize\n"
        f"nvrtc.nvrtcGetPTXSize = {fault}\n"
    )
    *_, lines = compare("nvrtc", tmp_path, "nvrtcGetPTXSize", path=[tmp_path])
    assert any(f"| {kind} |" in line and row_for(line) is None for line in lines)
