"""Runs the command-line program that the wheel carries."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # Python ignores these, and a program that replaces it would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(Path(__file__).with_name("gramlearn"), ["gramlearn", *sys.argv[1:]])


if __name__ == "__main__":
    main()
