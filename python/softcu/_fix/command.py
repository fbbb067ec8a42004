"""The arguments, the decisions and the output of `softcu fix`."""

from __future__ import annotations

import json
import os
import shlex
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from softcu import Error, _native
from softcu._fix.store import NAME, Store, matching

FLAGS = {"--dry-run", "--list", "--undo", "--json"}


@dataclass
class Arguments:
    packages: Sequence[str]
    dry_run: bool = False
    list: bool = False
    undo: bool = False
    json: bool = False


@dataclass
class Outcome:
    """What became of one package. These are the fields of the JSON."""

    name: str
    status: str = "fixed"
    provided: list[dict[str, Any]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: dict[str, str] | None = None


def json_of(error: Error) -> dict[str, str]:
    return {"cause": error.cause, "fix": error.fix}


def failure(name: str, error: Error) -> Outcome:
    return Outcome(name, "failed", error=json_of(error))


def assess(needs: _native.Needs) -> Outcome:
    """Plans twice, with this shell's variables and without them, since a service will not have them.

    The status is "not-needed" only if the package finds its libraries by itself both times.
    """
    provided, warnings = _native.plan_preload(needs, True)
    try:
        provided_elsewhere = _native.plan_preload(needs, False)[0]
    except Error as error:
        provided_elsewhere = []
        warnings.append(f"without this shell's variables, as in a service, {error.cause}")
    status = "fixed" if provided or provided_elsewhere else "not-needed"
    return Outcome(needs.name, status, provided, warnings)


def decide(needs: _native.Needs, others: list[_native.Needs], is_named: bool) -> Outcome:
    if "softcu" in needs.modules:
        # The hook imports softcu, so a fix for softcu itself would start a circular import.
        return Outcome(needs.name, "not-needed")
    if not needs.uses_cuda:
        return Outcome(needs.name, "not-needed", warnings=[f"{needs.name} names no CUDA library"])
    if not NAME.fullmatch(needs.name) or not any(map(str.isidentifier, needs.modules)):
        raise Error(
            f"{needs.name} has no module that Python can import",
            f"softcu run --for {shlex.quote(needs.name)} -- PROGRAM",
        )
    outcome = assess(needs)
    if outcome.provided and (harm := _native.harm_to_others(needs, others)):
        if not is_named:
            raise Error(harm, f"if they are not used together: softcu fix {needs.name}")
        outcome.warnings.append(harm)
    if is_named:
        outcome.status = "fixed"  # Even if it works now, an upgrade of CUDA may change that.
    return outcome


def fix(store: Store, names: list[str], dry_run: bool, warnings: list[str]) -> list[Outcome]:
    others, unreadable = _native.read_environment()
    if not names:
        warnings += unreadable
    outcomes, chosen = [], []
    for package in names or others:
        name = package if isinstance(package, str) else package.name
        try:
            needs = _native.read_package(package) if isinstance(package, str) else package
            outcomes.append(decide(needs, others, bool(names)))
        except Error as error:
            outcomes.append(failure(name, error))
        if outcomes[-1].status == "fixed":
            chosen.append(needs)
    if chosen and not dry_run:
        store.add(chosen)
    elif chosen and not os.access(store.site, os.W_OK):
        raise store.unwritable("it is read-only")
    return outcomes


def undo(store: Store, names: list[str], dry_run: bool) -> list[Outcome]:
    fixes = store.read()
    found = {name: matching(fixes, name, []) for name in names}
    undone = sorted({each for known in found.values() for each in known} if names else fixes)
    if not dry_run and (undone or not names):
        store.remove(undone)
    lacking = [Outcome(name, "not-needed") for name, known in found.items() if not known]
    return [Outcome(name, "undone") for name in undone] + lacking


def listing(store: Store) -> list[Outcome]:
    """Each fix, with what it would do now."""
    outcomes = []
    for name, modules in sorted(store.read().items()):
        try:
            if not modules or not store.starts_with_python():
                raise Error(f"the files in {store.folder} are damaged", f"softcu fix {name}")
            outcomes.append(assess(_native.read_package(name)))
            outcomes[-1].status = "fixed"
        except Error as error:
            outcomes.append(failure(name, error))
    return outcomes


def carry_out(arguments: Arguments, warnings: list[str]) -> list[Outcome]:
    """Prints nothing, since the progress line may be on the terminal."""
    names = list(dict.fromkeys(arguments.packages))
    if arguments.list:
        return listing(Store())
    if arguments.undo:
        return undo(Store(), names, arguments.dry_run)
    return fix(Store(), names, arguments.dry_run, warnings)


def say(text: str) -> None:
    print(_native.printable(text), flush=True)


def complain(kind: str, text: object) -> None:
    print(_native.printable(f"{kind}: {text}"), file=sys.stderr)


def show(outcomes: list[Outcome], arguments: Arguments) -> None:
    verbs = {
        "fixed": "would be fixed" if arguments.dry_run else "is fixed",
        "undone": "would no longer be fixed" if arguments.dry_run else "is no longer fixed",
        "not-needed": "has no fix" if arguments.undo else "needs no fix",
        "failed": "cannot be helped",
    }
    for outcome in outcomes:
        is_idle = outcome.status == "fixed" and not outcome.provided
        remark = ", though it finds its libraries by itself at present" if is_idle else ""
        say(f"{outcome.name} {verbs[outcome.status]}{remark}")
        for provision in outcome.provided:
            say(f"  {provision['text']}")
        if outcome.error:
            complain("error", Error(**outcome.error))
    # Several packages may have the same warning, such as that the driver is missing.
    for warning in dict.fromkeys(each for outcome in outcomes for each in outcome.warnings):
        complain("warning", warning)
    if not outcomes:
        has_searched = not (arguments.list or arguments.undo)
        say("No package here names a CUDA library" if has_searched else "No package here has a fix")


def parse(words: list[str]) -> Arguments | None:
    """Gives None for --help and for wrong usage."""
    end = words.index("--") if "--" in words else len(words)
    flags = {word for word in words[:end] if word.startswith("-") and word != "-"}
    packages = [word for word in words[:end] if word not in flags] + words[end + 1 :]
    if flags - FLAGS or ("--list" in flags and (packages or "--undo" in flags)):
        return None
    return Arguments(packages, **{flag[2:].replace("-", "_"): True for flag in flags})


def main(words: list[str]) -> int:
    arguments = parse(words)
    if arguments is None:
        # The native command holds the help and the usage errors, so that both commands say the same.
        return _native.run_command(["fix", *words])
    if sys.argv[0].endswith("__main__.py") and sys.path[0] == os.path.realpath(os.curdir):
        del sys.path[0]  # `python -m` put it there, but it is no part of the environment.
    warnings: list[str] = []
    try:
        outcomes = _native.with_progress(not arguments.json, lambda: carry_out(arguments, warnings))
    except Error as error:
        complain("error", error)
        if arguments.json:
            print(json.dumps({"error": json_of(error)}, indent=2))
        return 1
    if arguments.json:
        print(json.dumps({"packages": list(map(asdict, outcomes)), "warnings": warnings}, indent=2))
    else:
        for warning in warnings:
            complain("warning", warning)
        show(outcomes, arguments)
    return int(any(outcome.error for outcome in outcomes))
