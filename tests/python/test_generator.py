"""The guesses that the generator of the bindings refuses to make."""

import importlib

import pytest
from support import ROOT


@pytest.fixture
def plan(monkeypatch):
    """Plans a function that takes a `float*` and one integer, as if NVRTC had gained it."""
    for folder in "tools", "python/generate":
        monkeypatch.syspath_prepend(ROOT / folder)
    c_types, functions, library = map(importlib.import_module, ["c_types", "functions", "library"])

    def with_integer(name):
        nvrtc = library.Library("nvrtc")
        parameters = [("ptr", "values", "float*"), ("u64", name, "size_t")]
        nvrtc.functions["fill"] = library.Prototype(("status", "nvrtcResult"), parameters)
        nvrtc.first_release["fill"] = 13000
        return functions.FunctionPlanner(c_types.Types(nvrtc), "fill", "fill").entry()[-1]

    return with_integer


@pytest.mark.parametrize("count", ["n", "num", "count", "numValues", "length"])
def test_a_pointer_beside_a_count_is_not_taken_for_one_value(plan, count):
    with pytest.raises(Exception, match=rf"is any of \['values'\] a list of \['{count}'\]"):
        plan(count)


def test_a_pointer_beside_another_integer_is_one_output(plan):
    assert [each["mode"] for each in plan("node")] == ["output", "value"]
