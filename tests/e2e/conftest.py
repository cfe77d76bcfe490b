"""These tests use the programs and the Python package of the build folder in GRAMLEARN_BUILD."""

import os
import signal
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("GRAMLEARN_BUILD", CHECKOUT / "build")).absolute()

os.environ["GRAMLEARN_BUILD"] = str(BUILD)
sys.path.insert(0, str(BUILD / "python"))

# A shell starts background jobs with SIGINT ignored, which would disarm every Ctrl-C test.
signal.signal(signal.SIGINT, signal.default_int_handler)
