"""Runs the functions `test_*` of one module, such as checks.layers, against a driver, and prints JSON.

usage: python run_checks.py MODULE DRIVER...
"""

import importlib
import json
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from binding import NotOffered
from checker import Checker


def run(test: Callable[[Checker], None], driver: list[str], row: dict[str, Any]) -> None:
    """Each test has a driver of its own, so that none can spoil another."""
    with tempfile.TemporaryDirectory() as folder:
        checker = Checker(driver, Path(folder))
        try:
            if not getattr(test, "needs_only_operators", False):
                checker.act("echo", value=1)
            test(checker)
            assert checker.count, "it expects nothing"
            assert checker.close() == 0, f"the driver ended badly:\n{checker.log.read_text()}"
        except NotOffered as name:
            row["missing"].append(str(name))
        except Exception:
            checker.problems.append(f"{test.__name__}: {traceback.format_exc(-3)}")
        finally:
            checker.process.kill()
        row["checks"] += checker.count
        row["problems"] += checker.problems
        row["notes"] += checker.notes


def main(name: str, *driver: str) -> None:
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    module = importlib.import_module(name)
    row: dict[str, Any] = {"checks": 0, "problems": [], "missing": [], "notes": []}
    for key, test in list(vars(module).items()):
        if key.startswith("test_"):
            run(test, list(driver), row)
    print(json.dumps(row))


if __name__ == "__main__":
    main(*sys.argv[1:])
