"""Runs the benchmarks, and prints the tables of docs/benchmarks.md: run.py BUILD [NAME...]."""

import sys
from pathlib import Path

import building
import diagnosing
import finding
import linking
import long_path
import sizes

if __name__ == "__main__":
    benchmarks = {
        "linking": linking.run,
        "sizes": sizes.run,
        "building": building.run,
        "finding": finding.run,
        "long_path": long_path.run,
        "diagnosing": diagnosing.run,
    }
    for name in sys.argv[2:] or benchmarks:
        benchmarks[name](Path(sys.argv[1]).resolve())
