"""The `morabaraba` command."""

import signal
import sys

from ._native import _run_command


def main() -> int:
    # Python's handler would wait for the command to end. A caller that ignores Ctrl-C still does.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _run_command(["morabaraba", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
