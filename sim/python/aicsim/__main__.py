"""The aicsim command, as `python -m aicsim` and as the script of a wheel."""

import os
import signal
import sys

from ._library import COMMAND


def main() -> None:
    os.environ.setdefault("AICSIM_PYTHON", sys.executable)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that
    os.execv(COMMAND, ["aicsim", *sys.argv[1:]])


if __name__ == "__main__":
    main()
