"""What the bindings take Windows' types to be, against NVIDIA's headers for Windows."""

import re

import nvidia_wheels
import pytest
from wheel_targets import ROOT
from windows_environment import mingw, wheels


def claims_of(api, is_windows):
    """For each struct, enum and constant, what the generator holds true of it, in C++."""
    from c_types import Types
    from library import Library

    library = Types(Library(api, is_windows)).library
    claims = {}
    for name, (size, _) in library.structs.items():
        claims[name] = f"sizeof({name}) == {size}" + "".join(
            f" && offsetof({name}, {field.path}) == {field.offset}"
            f" && sizeof((({name}*)0)->{field.path}) == {field.size}"
            for field in library.fields[name]
        )
    claims |= {name: f"sizeof({name}) == 4" for name in library.enums}
    for name, value in library.constants.items():
        claims[name] = f"(unsigned long long)({name}) == {value % 2**64}ULL"
    return claims


@pytest.mark.parametrize(
    ("api", "headers", "unlike_linux"),
    [
        ("cuda_driver", "cuda.h", set()),
        ("cudart", "cuda_runtime_api.h library_types.h", {"cudaPointerAttributes"}),
        ("nvml", "nvml.h", {"nvmlValue_st"}),
    ],
)
def test_they_agree(api, headers, unlike_linux, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "python/generate")
    newest = list(nvidia_wheels.RELEASES)[-1]
    folder = wheels(newest, "headers", ["cuda-runtime", "cuda-crt", "nvml-dev"])

    def refuted(is_windows):
        claims = claims_of(api, is_windows)
        lines = [f"#include <{each}>" for each in ["cstddef", *headers.split()]]
        lines += [f'#line 1 "{name}"\nstatic_assert({claim});' for name, claim in claims.items()]
        (tmp_path / "claims.cpp").write_text("\n".join(lines))
        flags = ["-fsyntax-only", "-ftrack-macro-expansion=0", f"-I{folder}/nvidia/cu13/include"]
        errors = mingw(*flags, tmp_path / "claims.cpp", code=None).stderr
        false = set(re.findall(r"^(\w+):1:\d+: error: static assertion", errors, re.MULTILINE))
        # Some cannot be asked about: the types of EGL and OpenGL, inner structs, and pointer constants.
        unchecked = set(re.findall(r"^(\S+):\d+:\d+: .*error", errors, re.MULTILINE)) - false
        assert unchecked <= set(claims) and len(unchecked) < len(claims) / 10
        return false

    assert refuted(is_windows=True) == set()
    assert refuted(is_windows=False) == unlike_linux
