"""Where things are."""

import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TESTS = ROOT / "tests"
BUILD, CACHE = Path(os.environ["ATENBIND_BUILD"]), Path(os.environ["ATENBIND_CACHE"])
ATENBIND = BUILD / "atenbind"
WORK = BUILD / "test"  # what is built here lasts from run to run
SO = "dylib" if sys.platform == "darwin" else "so"

# A folder that lasts for one run, outside the checkout. The workers inherit it.
if "ATB_RUN" not in os.environ:
    os.environ["ATB_RUN"] = os.path.realpath(tempfile.mkdtemp(prefix="atenbind-tests-"))
    atexit.register(shutil.rmtree, os.environ["ATB_RUN"])
RUN = Path(os.environ["ATB_RUN"])
