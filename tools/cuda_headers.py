"""Prints the include folders of a CUDA release as a CMake list, and fetches them if need be."""

import argparse
import functools
from concurrent.futures import ThreadPoolExecutor

import nvidia_wheels
from api_tables import COMMON_PARTS, Api


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", help="such as 12.9")
    parser.add_argument("names", nargs="+", help="the libraries, as named under api/")
    arguments = parser.parse_args()
    # Each part needs its own run of pip, so they are fetched in parallel.
    parts = {*COMMON_PARTS, *(part for name in arguments.names for part in Api(name).parts)}
    nvidia_wheels.requirements(arguments.release)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(functools.partial(nvidia_wheels.interface, arguments.release), parts))
    folders = [
        str(folder)
        for name in arguments.names
        for folder in Api(name).include_folders(arguments.release)
        if folder.exists()
    ]
    print(";".join(dict.fromkeys(folders)), end="")


if __name__ == "__main__":
    main()
