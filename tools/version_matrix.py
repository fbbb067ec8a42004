"""Prints docs/versions-table.md: how each library's calls are served on another CUDA major."""

from __future__ import annotations

import itertools
import textwrap
from collections import Counter

from api_tables import OLDEST_BUILT_FOR, Api, all_apis, rows

ROUTES = ("direct", "renamed", "adapted", "refused")

PAGE = """\
# Built for one major, run on another

Use this page to see which functions your program loses when it was built for one CUDA major version and runs with
the libraries of another. [Versions](versions.md) explains the rules. `make tables` writes this page from
[the API tables](api-tables.md), so do not edit it.

Each row counts a library's exported symbols by what softcu does with a call:

- **Direct**: it passes the call on as it is.
- **Renamed**: it calls the same function under the name that the other major gives it.
- **Adapted**: it converts the arguments.
- **Refused**: it returns the library's "not supported" status.

"Built for" is the major of the program's headers, and "Found" is the major of the library on the machine. The counts
hold for the newest minor release of the library that is found. An older release may lack more functions.

| Library | Built for | Found | Direct | Renamed | Adapted | Refused |
|---|---|---|---|---|---|---|
{counts}
## What is refused

The lists leave out the variants for the per-thread default stream, whose names end in `_ptsz` or `_ptds`. Where a
function is refused, so is its variant, and the table counts both.
{refusals}"""


def functions_in(api: Api, major: int) -> list[list[str]]:
    return [
        row
        for row in rows(api.table, "FUNCTION")
        if api.comes_with_driver
        or (int(row[1]) // 1000 <= major and (row[2] == "LATEST" or major <= int(row[2]) // 1000))
    ]


def routes(api: Api, built_for: int, found: int) -> dict[str, tuple[str, str]]:
    """Maps each symbol to its route, and to its other name if renamed or what changed if refused."""
    there = functions_in(api, found)
    listed = rows(api.table, "ROUTE") + rows(api.overlay, "ROUTE")
    listed += [[*row[:3], "adapted", ""] for row in rows(api.overlay, "ADAPTER")]
    details = {
        (name, kind): detail
        for name, *majors, kind, detail in listed
        if majors == [str(built_for), str(found)]
    }

    def route(row: list[str]) -> tuple[str, str]:
        for kind in ("renamed", "adapted", "refused"):
            if (row[0], kind) in details:
                return kind, details[row[0], kind]
        return "direct" if row in there else "refused", ""

    return {row[0]: route(row) for row in functions_in(api, built_for)}


def names_paragraph(title: str, names: list[str]) -> str:
    shown = [f"`{name}`" for name in names if not name.endswith(("_ptsz", "_ptds"))]
    return textwrap.fill(f"- {title}: {', '.join(shown)}", 100, subsequent_indent="  ") + "\n"


def main() -> None:
    table = ""
    refusals = ""
    for api in (api for api in all_apis() if api.crosses_majors):
        for built_for, found in itertools.permutations(api.majors, 2):
            if built_for < OLDEST_BUILT_FOR:
                continue
            served = routes(api, built_for, found)
            counts = Counter(route for route, _ in served.values())
            cells = [api.component, built_for, found, *(counts[route] for route in ROUTES)]
            table += f"| {' | '.join(map(str, cells))} |\n"
            reasons = {name: why for name, (route, why) in served.items() if route == "refused"}
            if reasons:
                refusals += f"\n### {api.component}, built for {built_for}, on {found}\n\n"
            for reason in sorted(set(reasons.values())):
                title = f"The {reason} differs" if reason else f"Not in CUDA {found}"
                refusals += names_paragraph(
                    title, sorted(n for n in reasons if reasons[n] == reason)
                )
    print(PAGE.format(counts=table, refusals=refusals), end="")


if __name__ == "__main__":
    main()
