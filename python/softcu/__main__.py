"""The softcu command that pip installs.

It adds `fix` and `run --alias-cuda` to the native command, and also searches this Python's sys.path.
"""

import io
import os
import signal
import sys

from softcu import _native

FLAGS_WITH_VALUES = ("--for", "--cuda-major")


def take_alias_flag(arguments: list[str]) -> list[str]:
    """Acts on `run`'s --alias-cuda, and returns the other arguments. The program's own are not read."""
    end = 0
    while end < len(arguments) and arguments[end].startswith("-") and arguments[end] != "--":
        end += 2 if arguments[end] in FLAGS_WITH_VALUES else 1
    if "--alias-cuda" in arguments[:end]:
        from softcu._alias import SITE

        folders = SITE, os.environ.get("PYTHONPATH")
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    return [word for word in arguments[:end] if word != "--alias-cuda"] + arguments[end:]


def main() -> int:
    if sys.platform == "win32":
        # Write UTF-8, as the native command does. Python would use a code page for a pipe, and that
        # cannot spell every path.
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    else:
        # Python ignores these two signals, and a program that `softcu run` starts would inherit that.
        for number in signal.SIGPIPE, signal.SIGXFSZ:
            signal.signal(number, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.argv[1:2] == ["fix"]:
        from softcu._fix import command

        return command.main(sys.argv[2:])
    if sys.argv[1:2] == ["run"]:
        return _native.run_command(["run", *take_alias_flag(sys.argv[2:])])
    return _native.run_command(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
