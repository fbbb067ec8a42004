"""Prints the include folders of a CUDA release as a CMake list, and fetches them if need be."""

import argparse

from api_tables import Api


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", help="such as 12.9")
    parser.add_argument("names", nargs="+", help="the libraries, as named under api/")
    arguments = parser.parse_args()
    folders = [
        str(folder)
        for name in arguments.names
        for folder in Api(name).include_folders(arguments.release)
        if folder.exists()
    ]
    print(";".join(dict.fromkeys(folders)), end="")


if __name__ == "__main__":
    main()
