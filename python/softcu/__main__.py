"""The softcu command, which here also searches this interpreter's sys.path."""

import signal
import sys

from softcu import _native


def main() -> int:
    # As in the native command. Python ignores these two, and `softcu run` would pass that on.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.argv[1:2] == ["fix"]:
        from softcu._fix import command

        return command.main(sys.argv[2:])
    return _native.run_command(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
