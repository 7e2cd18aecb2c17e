"""Writes what the Python originals print to basics.txt and lines.txt, in the working folder."""

import contextlib
import runpy
from pathlib import Path

PROGRAMS = {"basics": ["fit", "classify", "cluster"], "lines": ["lines"]}

for name, scripts in PROGRAMS.items():
    with open(f"{name}.txt", "w") as output, contextlib.redirect_stdout(output):
        for script in scripts:
            runpy.run_path(str(Path(__file__).with_name(f"{script}.py")))
