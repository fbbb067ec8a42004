"""Fetches the headers of every release and regenerates the tables under api/."""

from __future__ import annotations

import argparse
import difflib
import subprocess
import sys
from pathlib import Path

from api_tables import Api, all_apis, release_number, rocm_apis

SCAN_SECONDS = 900


def scan(scanner: Path, api: Api) -> str:
    command = [str(scanner), "--status", api.status_type]
    if api.comes_with_driver:
        command.append("--comes-with-driver")
    if api.table.with_suffix(".python").exists():
        command.append("--names")
    if not api.is_typed:
        command.append("--untyped")
    for unit in api.units:
        command += ["--unit", unit]
    for release in api.releases:
        command += ["--release", str(release_number(release))]
        if number := api.soname_number(release):
            command += ["--soname", number]
        for folder in api.include_folders(release):
            command += ["--include", str(folder)]
    result = subprocess.run(
        command, stdout=subprocess.PIPE, text=True, timeout=SCAN_SECONDS, check=False
    )
    if result.returncode != 0:
        sys.exit(f"could not scan {api.name}")
    return result.stdout


def main() -> int:
    apis = {api.name: api for api in [*all_apis(), *rocm_apis()]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scanner", type=Path, required=True, help="the softcu-scan program")
    parser.add_argument("--check", action="store_true", help="fail on a stale table; write nothing")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(apis)}; all by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(apis):
        parser.error(f"no overlay for {', '.join(sorted(unknown))}")

    stale = False
    for api in (apis[name] for name in arguments.names or apis):
        table = scan(arguments.scanner, api)
        checked_in = api.table.read_text() if api.table.exists() else ""
        if table == checked_in:
            print(f"{api.table.name} is current")
        elif arguments.check:
            stale = True
            print(f"{api.table.name} is stale; run `make tables`")
            changes = difflib.unified_diff(checked_in.splitlines(), table.splitlines(), n=0)
            print(*list(changes)[2:40], sep="\n")
        else:
            api.table.write_text(table)
            print(f"{api.table.name} updated")
    return int(stale)


if __name__ == "__main__":
    sys.exit(main())
