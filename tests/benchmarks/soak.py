"""Trains, serves and generates by turns in one process, which must hold no more at the end.

usage: python soak.py SECONDS PROGRAM memory MODEL

The time is cut into six periods. The first three warm up and set the level, and the last must keep
to it. Only at the end of a period is the collector run by hand, to count the live handles.
"""

import math
import os
import re
import statistics
import sys
import time
from pathlib import Path

from usage import Conversation

ROUND = [("train", 8), ("serve", 4), ("generate", 200)]
PERIODS = 6
# How far each may rise. Heaps settle slowly, and a runtime adds an idle thread now and then.
SLACK = {"MB": 48, "threads": 2, "descriptors": 0, "handles": 0}


def status(pid: int, field: str) -> int:
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def period(program: Conversation, seconds: float, answers: dict[str, float]) -> dict[str, float]:
    pid, end, sizes = program.process.pid, time.monotonic() + seconds, []
    while not sizes or time.monotonic() < end:
        for work, count in ROUND:
            answer = program.ask(work, count)
            if not math.isclose(answer, answers.setdefault(work, answer), rel_tol=1e-4):
                sys.exit(f"{work} gave {answers[work]} at first, and now {answer}")
            sizes.append(status(pid, "VmRSS") / 1024)
    return {
        "handles": program.ask("handles", 0),
        "MB": statistics.mean(sizes),
        "threads": status(pid, "Threads"),
        "descriptors": len(os.listdir(f"/proc/{pid}/fd")),
        "rounds": len(sizes) / len(ROUND),
    }


def main(seconds: str, *command: str) -> None:
    program, answers = Conversation(list(command)), {}
    periods = [period(program, float(seconds) / PERIODS, answers) for _ in range(PERIODS)]
    program.finish()
    for name in periods[0]:
        print(f"# {name}:", *(f"{each[name]:.0f}" for each in periods))
    risen = [
        name
        for name, slack in SLACK.items()
        if periods[-1][name] > max(each[name] for each in periods[: PERIODS // 2]) + slack
    ]
    if risen:
        sys.exit(f"not level: {', '.join(risen)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
