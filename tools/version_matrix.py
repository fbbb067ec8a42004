"""Prints docs/versions-table.md: how each library's calls are served on another CUDA major."""

from __future__ import annotations

import itertools
import textwrap
from collections import Counter

from api_tables import OLDEST_BUILT_FOR, Api, all_apis, rows

ROUTES = ("direct", "renamed", "adapted", "refused")


def functions_in(api: Api, major: int) -> list[list[str]]:
    return [
        row
        for row in rows(api.table, "FUNCTION")
        if api.comes_with_driver
        or (int(row[1]) // 1000 <= major and (row[2] == "LATEST" or major <= int(row[2]) // 1000))
    ]


def routes(api: Api, built_for: int, found: int) -> dict[str, tuple[str, str]]:
    """Each symbol's route; with its other name if renamed, or with what changed if refused."""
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
    table = "| Library | Built for | Found | Direct | Renamed | Adapted | Refused |\n"
    table += "|---|---|---|---|---|---|---|\n"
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
    print("# Built for one major, run on another\n")
    print(
        "`make tables` writes this page from the API tables. [Versions](versions.md) gives the rules."
    )
    print("The counts are of exported symbols, on the newest minor of the major that is found.\n")
    print(
        f"{table}\n## What is refused\n\nA name stands for its `_ptsz` twin too.\n{refusals}",
        end="",
    )


if __name__ == "__main__":
    main()
