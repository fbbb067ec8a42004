"""Fuzzes softcu's readers with libFuzzer, AddressSanitizer and UndefinedBehaviorSanitizer."""

import argparse
import os
import re
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
READERS = [
    "elf",
    "pe",
    "kernels",
    "requests",
    "archive",
    "link-command",
    "linker-cache",
    "record",
    "reports",
    "needs",
    "version",
]
SOURCES = [
    "tests/fuzz/readers.cpp",
    "src/base/*.cpp",
    "src/binary/*.cpp",
    "src/build/link_command.cpp",
    "src/catalog/*.cpp",
    "src/discover/conda.cpp",
    "src/discover/folders.cpp",
    "src/discover/kept_listings.cpp",
    "src/discover/record.cpp",
    "src/discover/system.cpp",
    "src/discover/toolkit.cpp",
    "src/doctor/comparison.cpp",
    "src/doctor/frames.cpp",
    "src/doctor/requests.cpp",
    "src/doctor/saved_reports.cpp",
    "src/os/environment.cpp",
    "src/os/files.cpp",
    "src/os/path.cpp",
    "src/os/posix/command.cpp",
    "src/os/posix/environment.cpp",
    "src/os/posix/files.cpp",
    "src/os/shortage.cpp",
    "src/subject/kernels.cpp",
    "src/subject/needs_json.cpp",
    "src/subject/uses.cpp",
]
COMPILER = ["clang++-14", "-std=c++17", f"-I{ROOT}/src", f"-I{ROOT}/include", f"-I{ROOT}/tests"]
SANITIZERS = ["-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]


def execute(*command, **options):
    subprocess.run(list(map(str, command)), check=True, timeout=600, **options)


def build(folder, optimisation):
    def compile_one(source):
        output = folder / "-".join(source.with_suffix(".o").relative_to(ROOT).parts)
        flags = [optimisation, "-gline-tables-only", "-D_GLIBCXX_ASSERTIONS"]
        execute(*COMPILER, *SANITIZERS, *flags, "-c", source, "-o", output)
        return output

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = list(pool.map(compile_one, (s for each in SOURCES for s in ROOT.glob(each))))
    execute(*COMPILER, *SANITIZERS, *objects, "-o", folder / "fuzzer")


def fat_binary(*images):
    """Each image is its kind, architecture and flags."""
    layout = struct.Struct("<HHIQ8xHHI8xQ8xQ8x")
    body = b"".join(layout.pack(kind, 1, 64, 8, 0, 8, *rest, 4096) for kind, *rest in images)
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(body)) + body


def write_seeds(folder):
    for reader in READERS:
        (folder / reader).mkdir(parents=True, exist_ok=True)
    writers = ["fuzz/seeds.cpp", "support/elf_writer.cpp", "support/pe_writer.cpp"]
    execute(*COMPILER, *(ROOT / "tests" / name for name in writers), "-o", folder / "seeds")
    execute(folder / "seeds", folder)
    # The system's linker also writes symbol versions and both kinds of hash table.
    source = b'long dlopen(char*); int cuInit(void) { return dlopen("libcublas.so.12"); }'
    linking = ["-shared", "-fPIC", "-s", "-Wl,--hash-style=both,-z,noseparate-code,-z,norelro"]
    execute("cc", "-w", "-xc", "-", *linking, "-o", folder / "elf/linked", input=source)

    report = (ROOT / "tests/fixtures/report-schema-1.json").read_text()
    texts = {
        "record/wheel": b"nvidia/cu13/lib/libcudart.so.13,sha256=AbC,704288\r\nx.dist-info/RECORD,,\n",
        "reports/plain": report.encode(),
        "reports/array": f"[{report},{report}]".encode(),
        "reports/windows": report.replace("\n", "\r\n").encode("utf-16"),
        "reports/labelled": re.sub("(?m)^", "[1,0]<stdout>:", report).encode(),
        "reports/framed": (ROOT / "tests/fixtures/report-frames-1.txt").read_bytes(),
        "kernels/two": fat_binary((2, 80, 0), (1, 90, 1 << 20)) + bytes(8) + fat_binary((2, 90, 0)),
        "requests/met": b"A7\0libcuda.so.1\0/app\0T7\0/lib/libcuda.so.1\0\0O7\0/lib/libcuda.so.1\0\0",
        "needs/package": (ROOT / "tests/fixtures/needs.json").read_bytes(),
        "archive/index": b"!<arch>\n"
        + b"/".ljust(48)
        + b"16        `\n\0\0\0\1\0\0\0\x54cuInit\0\0",
        "link-command/gcc": b"-m elf_x86_64 -o 'my app' -L=/lib --push-state -Bstatic -l c --pop-state a\\ b.o",
        "version/driver": b"550.90.07",
        "version/file": b"libamdhip64-1a2b3c4d.so.6.2.41134",
        "version/folder": b"abc-cuda_nvcc-12.4.131",
        "version/listed": b'{"cuda_cudart": {"version": "12.4.127"}}',
    }
    for name, text in texts.items():
        (folder / name).write_bytes(text)


def survives(folder, reader, seconds):
    effort = [f"-max_total_time={seconds}"] if seconds else ["-seed=1", "-runs=3000"]
    limits = ["-timeout=20", "-max_len=16384", f"-artifact_prefix={folder}/{reader}-"]
    result = subprocess.run(
        [folder / "fuzzer", *effort, *limits, folder / reader],
        env=os.environ | {"SOFTCU_FUZZ_READER": reader},
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
        timeout=seconds + 600,
    )
    done = re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", result.stderr)
    is_clean = result.returncode == 0 and done is not None
    outcome = f"{done[1]} runs, {done[2]} edges" if is_clean else f"FAILED\n{result.stderr[-4000:]}"
    print(f"{reader}: {outcome}", flush=True)
    return is_clean


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the fuzzer, the corpus and failing inputs")
    parser.add_argument("--seconds", type=int, default=0, help="for each; else a short seeded run")
    parser.add_argument("--reader", action="append", choices=READERS, help="all by default")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    write_seeds(folder)
    build(folder, "-O1" if arguments.seconds else "-O0")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        readers = arguments.reader or READERS
        return int(
            not all(list(pool.map(lambda r: survives(folder, r, arguments.seconds), readers)))
        )


if __name__ == "__main__":
    sys.exit(main())
