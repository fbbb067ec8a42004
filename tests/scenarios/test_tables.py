"""Holds the tables against the real headers, with GCC and none of the scanner's code."""

import functools
import os
import re
import sys

import nvidia_wheels
import pytest
from api_tables import (
    GENERATED_CODE_HEADER,
    all_apis,
    generated_code_header,
    holds,
    rocm_apis,
    rows,
    split_arguments,
    typed_apis,
)
from harness import BUILD, ROOT, place_for_fake, run
from outputs import outputs_file

CHECKS = r"""
#include <cstddef>
#include <type_traits>
#include <utility>
#include "bind/abi.hpp"
using namespace softcu::bind;

template <class Real, class Plain>
constexpr bool passed_alike() {
  if constexpr (std::is_void_v<Real> || std::is_void_v<Plain>) {
    return std::is_same_v<Real, Plain>;
  } else if constexpr (std::is_reference_v<Real>) {
    return std::is_pointer_v<Plain>;
  } else {
    return sizeof(Real) == sizeof(Plain) && std::is_class_v<Real> == std::is_class_v<Plain> &&
           std::is_floating_point_v<Real> == std::is_floating_point_v<Plain> &&
           std::is_pointer_v<Real> == std::is_pointer_v<Plain> &&
           (alignof(Real) > 8) == (alignof(Plain) > 8);
  }
}

template <class Plain>
struct Row;
template <class Result, class... Plain>
struct Row<Result(Plain...)> {
  template <class RealResult, class... Real, std::enable_if_t<sizeof...(Real) == sizeof...(Plain), int> = 0>
  static constexpr bool matches(RealResult (*)(Real...)) {
    return passed_alike<RealResult, Result>() && (passed_alike<Real, Plain>() && ...);
  }
};
"""


def releases_to_check(api):
    """Every release of every library takes too long for each change."""
    if os.environ.get("SOFTCU_TEST_EVERY_RELEASE"):
        return api.releases
    older = [api.releases[0], "13.0"] if api.name in ("cudart", "cuda_driver") else []
    return [*older, "12.9", api.releases[-1]]


@functools.cache
def declarations(api, release):
    """Maps each name to the fields of its result and of each parameter."""
    group = r"\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)"
    return {
        name: [split_arguments(fields) for fields in re.findall(group, result + parameters)]
        for name, first, last, result, parameters in rows(api.table, "FUNCTION")
        if holds(first, last, release)
    }


def signatures(api, release):
    """Maps each name to its result's and its parameters' ABI types."""
    return {name: [each[0] for each in parts] for name, parts in declarations(api, release).items()}


class Unit:
    """One way of including a library's headers."""

    def __init__(self, api, release, text, folder):
        self.folder = folder
        self.folders = api.include_folders(release)
        words = text.split()
        self.flags = ["-w", *(w for w in words if w.startswith("-D"))]
        self.flags += [f"-I{folder}" for folder in self.folders]
        self.own = [w for w in words if any((folder / w).exists() for folder in self.folders)]
        included = [w.strip("<>") for w in words if w in self.own or w.startswith("<")]
        self.includes = "".join(f"#include <{header}>\n" for header in included)
        self.generated = generated_code_header(release)

    def text(self):
        paths = [folder / header for folder in self.folders for header in self.own]
        return "".join(path.read_text(errors="replace") for path in paths if path.exists())

    def inline_functions(self):
        return set(re.findall(r"\binline\b[\w\s]*?(\w+)\s*\(", self.text()))

    def declared(self, exports):
        """`exports` tells which of the names that only C++ sees are a library's functions."""
        if self.own == [GENERATED_CODE_HEADER]:
            return set(re.findall(r"(__cuda\w+)\(", self.generated.read_text()))
        source, listing = self.folder / "unit.c", self.folder / "listing"
        source.write_text("#include <stdbool.h>\n" + self.includes)
        # One of CUPTI's headers includes <string>, and uses nothing of it.
        (self.folder / "string").touch()
        run("gcc", "-fsyntax-only", "-aux-info", listing, *self.flags, f"-I{self.folder}", source)
        (self.folder / "string").unlink()
        found = re.findall(
            r"^/\* (.+?):\d+:[NO]C \*/ extern .*?(\w+) \(", listing.read_text(), re.M
        )
        names = {name for path, name in found if os.path.basename(path) in self.own}
        # A few exported functions take __half, and so are declared only for C++.
        text = run("g++", "-E", "-P", "-xc++", *self.flags, source).stdout
        in_cpp, in_own = (set(re.findall(r"(\w+)\s*\(", each)) for each in (text, self.text()))
        return names | ((exports & in_cpp & in_own) - self.inline_functions())

    def assert_statically(self, checks):
        source = self.folder / "unit.cpp"
        source.write_text(self.includes + CHECKS + "\n".join(checks))
        return run(
            "g++", "-std=c++17", "-fsyntax-only", f"-I{ROOT}/src", *self.flags, source, code=None
        )


def function_check(name, types, spellings=None):
    """`spellings` are the C types, which pick the C function from among C++ overloads."""
    row = f"Row<{types[0]}({', '.join(types[1:])})>"
    cast = f"static_cast<{spellings[0]} (*)({', '.join(spellings[1:])})>" if spellings else ""
    return f"#undef {name}\nstatic_assert({row}::matches({cast}(&::{name})));"


def nested_struct_names(api, release):
    """C++ has no plain name for a struct that is declared inside another; its field gives one."""
    structs = {name for name, *_ in rows(api.table, "STRUCT")}
    names = {}
    for outer, path, first, last, _, _, c_type in rows(api.table, "FIELD"):
        for name in structs & {c_type, f"{outer}_{path}"} if holds(first, last, release) else ():
            names.setdefault(
                name, f"std::remove_all_extents_t<decltype(std::declval<::{outer}>().{path})>"
            )
    return [f"using {name} = {c_type};" for name, c_type in names.items()]


def type_checks(api, release):
    yield "namespace checks {"
    yield from nested_struct_names(api, release)
    for macro in ("STATUS", "ENUMERATOR"):
        for _, name, first, last, value in rows(api.table, macro):
            if holds(first, last, release):
                yield f"static_assert(static_cast<long long>({name}) == {value}LL);"
    for name, first, last, size, alignment in rows(api.table, "STRUCT"):
        if holds(first, last, release):
            yield f"static_assert(sizeof({name}) == {size} && alignof({name}) == {alignment});"
    for name, path, first, last, offset, *_ in rows(api.table, "FIELD"):
        if holds(first, last, release):
            yield f"static_assert(offsetof({name}, {path}) == {offset});"
    yield "}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("api", "release"),
    [
        pytest.param(api, release, marks=[] if release == api.releases[-1] else pytest.mark.large)
        for api in typed_apis()
        for release in releases_to_check(api)
    ],
    ids=lambda value: getattr(value, "name", value),
)
@pytest.mark.parametrize("witness", ["headers", pytest.param("library", marks=pytest.mark.large)])
def test_table_has_every_declaration_with_its_abi(api, release, witness, tmp_path):
    """Only the library itself can show that a table lacks a function which C does not see."""
    table = signatures(api, release)
    exports = nvidia_wheels.exports(release, api.parts[0]) if witness == "library" else set(table)
    parts = declarations(api, release)
    seen = set()
    for text in api.units:
        unit = Unit(api, release, text, tmp_path)
        names = unit.declared(exports) - seen
        seen |= names
        overloaded = unit.inline_functions()
        result = unit.assert_statically(
            function_check(name, table[name], name in overloaded and [p[-1] for p in parts[name]])
            for name in names & set(table)
        )
        assert result.returncode == 0, result.stderr[:3000]
    # Their rows start after they changed.
    changed = {
        "cufftXtSetDistribution",
        *(f"{s}_import_wisdom_from_file" for s in ("fftw", "fftwf")),
    }
    assert seen - set(table) <= changed
    # NCCL's header declares this one for C++, and its library lacks it.
    assert set(table) - seen <= {"ncclCftBarrierCreateRequirement"}

    plain = " ".join(text for text in api.units if "-D" not in text and text != "cublas.h")
    result = Unit(api, release, plain, tmp_path).assert_statically(type_checks(api, release))
    assert result.returncode == 0, result.stderr[:3000]


@pytest.mark.large
@pytest.mark.parametrize("major", [12, 13])
@pytest.mark.parametrize("api", [a for a in all_apis() if not a.is_typed], ids=lambda api: api.name)
def test_untyped_table_has_what_its_library_exports(api, major):
    """NPP's headers are scanned by their names, and only its libraries show which has a function."""
    release, part = api.newest_release(major), api.parts[0]
    site = nvidia_wheels.site_packages(f"{part}-{release}", release, [part])
    exports = set(nvidia_wheels.exported_functions(next(site.rglob(f"lib{api.name}.so.*"))))
    listed = {name for name, *span, _ in rows(api.table, "JUMP") if holds(*span, release)}
    elsewhere = {
        name
        for other in site.rglob("lib*.so.*")
        for name in nvidia_wheels.exported_functions(other)
    } - exports
    assert listed & exports and not listed & elsewhere
    headers = (nvidia_wheels.interface(release, part) / "include").glob("*.h")
    text = re.sub(
        r"/\*.*?\*/|//[^\n]*", "", "".join(h.read_text("latin-1") for h in headers), flags=re.S
    )
    assert exports & set(re.findall(r"(\w+)\s*\(", text)) <= listed


@pytest.mark.parametrize(
    "wrong",
    [
        ["status", "ptr", "u32"],
        ["status", "ptr", "f64"],
        ["status", "ptr", "ptr"],
        ["void", "ptr", "u64"],
        ["status", "ptr"],
    ],
)
def test_the_abi_check_can_fail(wrong, tmp_path):
    api = next(api for api in typed_apis() if api.name == "cudart")
    unit = Unit(api, "12.9", "cuda_runtime_api.h", tmp_path)
    right = ["status", "ptr", "u64"]
    assert unit.assert_statically([function_check("cudaMalloc", right)]).returncode == 0
    assert unit.assert_statically([function_check("cudaMalloc", wrong)]).returncode != 0


PASS_BY_VALUE = r"""
#include <cstdio>
#include <cstring>
#include <tuple>

/// Floats stay ordinary numbers, and a bool stays 0 or 1.
template <class Value>
Value patterned(int seed) {
  Value value;
  for (std::size_t at = 0; at < sizeof value; ++at) {
    reinterpret_cast<unsigned char*>(&value)[at] = sizeof value == 1 ? 1 : 33 + (seed * 7 + at) % 31;
  }
  return value;
}

template <class Value>
bool is_patterned(const Value& value, int seed) {
  const Value expected = patterned<Value>(seed);
  return std::memcmp(&value, &expected, sizeof value) == 0;
}

template <class Result, class... Arguments>
Result callee(Arguments... arguments) {
  int seed = 0;
  std::printf((is_patterned(arguments, ++seed) && ...) ? "arrived" : "GARBLED");
  if constexpr (!std::is_void_v<Result>) return patterned<Result>(0);
}

template <class Result, class... Arguments>
void* callee_like(Result (*)(Arguments...)) {
  return reinterpret_cast<void*>(&callee<Result, Arguments...>);
}

template <class Result, class... Arguments>
void call(Result (*function)(Arguments...)) {
  // Twice: the first call and the later ones take different ways.
  for (int round = 0; round < 2; ++round) {
    int seed = 0;
    const std::tuple<Arguments...> arguments{patterned<Arguments>(++seed)...};
    if constexpr (std::is_void_v<Result>) {
      std::apply(function, arguments);
    } else if (!is_patterned(std::apply(function, arguments), 0)) {
      std::printf("GARBLED");
    }
  }
  std::puts("");
}
"""


@pytest.mark.slow
@pytest.mark.parametrize("major", [12, 13])
@pytest.mark.parametrize(
    "api",
    [api for api in typed_apis() if re.search(r"record(16)?<", api.table.read_text())],
    ids=lambda api: api.name,
)
def test_structs_passed_by_value_arrive_whole(api, major, tmp_path):
    """Types of equal size can still travel in different registers, so these are really called."""
    release = api.newest_release(major)
    table = signatures(api, release)
    by_value = {name for name, types in table.items() if any("record" in each for each in types)}
    library, variables = place_for_fake(api, major, tmp_path)
    for text in api.units:
        unit = Unit(api, release, text, tmp_path)
        names = sorted(unit.declared(set(table)) & by_value)
        by_value -= set(names)
        if not names:
            continue
        head = unit.includes + PASS_BY_VALUE + "".join(f"#undef {name}\n" for name in names)
        (tmp_path / "library.cpp").write_text(
            head
            + "".join(
                f'extern "C" void* pick_{name}() {{ return callee_like(decltype(&{name})()); }}\n'
                f'void as_{name}() asm("{name}") __attribute__((ifunc("pick_{name}")));\n'
                for name in names
            )
        )
        calls = "".join(f"call(&{name});" for name in names)
        (tmp_path / "main.cpp").write_text(f"{head}int main() {{ {calls} }}")
        compiler = ["g++", "-std=c++17", *unit.flags]
        run(*compiler, "-shared", "-fPIC", tmp_path / "library.cpp", "-o", library)
        archive = f"softcu_link{'' if api.comes_with_driver else major}_{api.name}"
        linking = [f"-L{BUILD}/lib", f"-l{archive}", "-lsoftcu", "-o", tmp_path / "main"]
        run(*compiler, tmp_path / "main.cpp", *linking)
        assert run(tmp_path / "main", **variables).stdout == "arrivedarrived\n" * len(names)
    assert not by_value


@pytest.mark.parametrize("api", typed_apis(), ids=lambda api: api.name)
def test_overlay_names_only_real_symbols(api):
    functions = rows(api.table, "FUNCTION") + rows(api.overlay, "FUNCTION")
    named = [row[0] for macro in ("RULE", "ADAPTER", "RENAME") for row in rows(api.overlay, macro)]
    assert set(named) <= {row[0] for row in functions}
    for name, own, other, twin in rows(api.overlay, "RENAME"):
        first, second = (
            next(
                signatures(api, r)[symbol]
                for r in api.releases
                if r[:2] == major and symbol in signatures(api, r)
            )
            for symbol, major in ((name, own), (twin, other))
        )
        assert first == second


@pytest.mark.slow
def test_tables_of_the_driver_and_the_runtime_are_current():
    scanner = BUILD / "bin/softcu-scan"
    script = ROOT / "tools/update_tables.py"
    result = run(
        sys.executable,
        script,
        "--check",
        "--scanner",
        scanner,
        "cuda_driver",
        "cudart",
        inherit=True,
    )
    assert result.stdout.count("is current") == 2


@pytest.mark.parametrize("api", [*typed_apis(), *rocm_apis()], ids=lambda api: api.name)
def test_the_lists_of_outputs_are_current(api):
    assert outputs_file(api) == api.table.with_suffix(".outputs").read_text()
