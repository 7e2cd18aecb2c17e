"""Peak resident memory of each language's program, against the same program in Python.

usage: python memory.py MODEL PROGRAM...

Each work gets a new process. The aim is at most Python's peak plus the collector's budget.
"""

import math
import sys
from pathlib import Path
from typing import NamedTuple

from turns import print_header, print_row
from usage import Conversation

ROWS = [
    ("training, 200 steps", "train", 200),
    ("serving, 4 workers of 50 requests", "serve", 50),
    ("generating 1,024 tokens", "generate", 1024),
]


class Run(NamedTuple):
    answer: float
    budget: float
    peak: float


def measure(command: list[str], work: str, count: int, has_budget: bool) -> Run:
    program = Conversation(command)
    answer = program.ask(work, count)
    budget = program.ask("budget", 0) / 2**20 if has_budget else 0
    return Run(answer, budget, program.finish())


def main(model: str, *paths: str) -> None:
    python = [sys.executable, str(Path(__file__).with_name("memory_works.py")), model]
    print_header("Peak, MB", "Python", "Aim", *(Path(path).name for path in paths))
    for label, work, count in ROWS:
        reference = measure(python, work, count, has_budget=False)
        runs = [measure([path, "memory", model], work, count, has_budget=True) for path in paths]
        for path, run in zip(paths, runs):
            if not math.isclose(run.answer, reference.answer, rel_tol=1e-4):
                sys.exit(f"{path}: {work} gives {run.answer}, and in Python {reference.answer}")
        aim = reference.peak + min(run.budget for run in runs)
        cells = (f"{run.peak:.0f}{'' if run.peak <= aim else ' (over)'}" for run in runs)
        print_row(label, f"{reference.peak:.0f}", f"{aim:.0f}", *cells)


if __name__ == "__main__":
    main(*sys.argv[1:])
