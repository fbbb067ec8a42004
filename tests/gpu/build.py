"""Builds the GPU tests' programs into BUILD/gpu, with the older runtimes that they run on.

That folder is all that the tests need, so it can be copied to a machine that has only a GPU.
"""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent.parent / "tools"))

import nvidia_wheels  # noqa: E402
import toolkit  # noqa: E402
from api_tables import all_apis, rows  # noqa: E402


def library_headers(release):
    """The major's newest headers, except that nvJitLink's are those of `release`.

    nvJitLink's symbols carry the release, so newer headers would need a newer library too.
    """
    major = nvidia_wheels.major_of(release)
    folders = [nvidia_wheels.interface(release, "nvjitlink") / "include"]
    folders += [
        folder for api in all_apis() for folder in api.include_folders(api.newest_release(major))
    ]
    return ";".join(dict.fromkeys(str(folder) for folder in folders if folder.exists()))


def real_libraries(release):
    """The libraries that have a bridge. Of CUDA 13's, the programs use only the runtime."""
    paths = []
    for api in all_apis():
        for built_for, _, soname, _ in rows(api.overlay, "BRIDGE"):
            if built_for == release[:2] and (built_for == "12" or api.name == "cudart"):
                part = api.parts[0]
                site = nvidia_wheels.site_packages(f"{part}-{release}", release, [part])
                paths.append(str(next(site.rglob(soname))))
    return ";".join(paths)


def build_with(root, release, build):
    folder = build / f"gpu-objects-{release}"
    options = {
        "CMAKE_CUDA_COMPILER": root / "bin/nvcc",
        "CMAKE_PREFIX_PATH": build / "prefix",
        "CMAKE_EXPORT_COMPILE_COMMANDS": "ON",
        "LIBRARY_HEADERS": library_headers(release),
        "REAL_LIBRARIES": real_libraries(release),
        "OUTPUT": build / "gpu",
    }
    flags = [f"-D{name}={value}" for name, value in options.items()]
    configure = ["cmake", "-S", HERE, "-B", folder, "-G", "Ninja", "--log-level=WARNING", *flags]
    subprocess.run(configure, check=True, timeout=300)
    subprocess.run(["cmake", "--build", folder], check=True, timeout=900)


def fetch_headers():
    """Fetches in parallel, since most of the time goes into waiting for the package index."""
    wanted = {
        nvidia_wheels.requirements(release)[api.parts[0]]: (release, api.parts[0])
        for api in all_apis()
        for release in ("12.9", api.releases[-1])
    }
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda each: nvidia_wheels.interface(*each), wanted.values()))


def main(build):
    fetch_headers()
    build_with(toolkit.installed() or toolkit.from_wheels(build / "bin/softcu"), "13.0", build)
    if conda := toolkit.from_conda():
        build_with(conda, "12.9", build)
    for name, release, part in [
        ("runtime-12.0", "12.0", "cuda-runtime"),
        ("runtime-12.9", "12.9", "cuda-runtime"),
        ("nvfatbin-13.0", "13.0", "nvfatbin"),
    ]:
        target = build / "gpu" / name
        target.mkdir(exist_ok=True)
        for library in nvidia_wheels.site_packages(name, release, [part]).rglob("lib*.so.*"):
            shutil.copy(library, target)
    for program in ("bin/softcu", "lifetimes/plain/lifetimes"):
        shutil.copy(build / program, build / "gpu")
    shutil.copytree(build / "lib/softcu", build / "gpu/lib/softcu", dirs_exist_ok=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
